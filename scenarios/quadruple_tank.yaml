# Each pump also fills the other level, through an upper tank. In this phase most of the water takes
# that way round, so the plant has an unstable zero, and PID loops must be paired crosswise.
title: The quadruple tank in its non-minimum phase
sample_time: 5
duration: 6000
plant: {type: quadruple_tank, phase: non_minimum}
reference:
  h1: {type: steps, levels: [13.4, 13.4, 12.4], hold: 1000}
  h2: {type: steps, levels: [13.2, 14.2, 14.2], hold: 1000}
actuator: {min: 0, max: 10}
sensor: {noise: 0.01}
controllers:
  pid: {type: pid, pairs: {h1: v2, h2: v1}}
  mpc: {type: nn_mpc}
  mrac: {type: nn_mrac}
sweep:
  runs: 10
  require:
    - mpc.h1.iae.median + mpc.h2.iae.median < pid.h1.iae.median + pid.h2.iae.median
    - mpc.failed == 0 and mrac.failed == 0
