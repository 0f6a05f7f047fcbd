# The fixed PID is lost when the gain triples at half time. An IAE of 12 is a mean error of 1% of a step.
title: An adaptive PID after the gain triples
sample_time: 1
duration: 2400
score_from: 1200
plant:
  type: equations
  equations: y[k+1] = 0.368*y[k] + 0.26*y[k-1] + 0.1*u[k] + 0.632*u[k-1]
reference: {type: steps, levels: [0.5, -0.5], hold: 60}
actuator: {min: -10, max: 10}
sensor: {noise: 0.002}
events: [{at: 1200, gain: 3}]
controllers:
  pid: {type: pid}
  nn: {type: nn_pid}
  quick: {type: nn_pid, rate: 2}
sweep:
  runs: 10
  require:
    - nn.failed == 0 and nn.y.iae.median < 0.054 * 1200
