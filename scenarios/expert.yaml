# At 900 s the gain triples, and the fixed PID rings for good. The default rules cut its gain until
# it is calm. The last controller's own rules guard an adaptive law whose rate is far too high.
title: Rules that supervise a controller
sample_time: 1
duration: 3000
score_from: 1500
plant:
  type: equations
  equations: y[k+1] = 0.9*y[k] + 0.1*u[k-4]
reference: {type: steps, levels: [0.5, -0.5], hold: 150}
actuator: {min: -10, max: 10}
sensor: {noise: 0.002}
events: [{at: 900, gain: 3}]
controllers:
  pid: {type: pid}
  cut_pid: {type: expert, network: pid}
  expert: {type: expert}
  reckless: {type: model_free, rate: 0.3}
  guarded:
    type: expert
    network: reckless
    safe: {type: pid, kp: 0.3, ki: 0.04}
    rules:
      - {when: abs(y) > 0.9, until: abs(y_error) < 0.02, do: fall_back, hold: 30}
      - {when: ringing, do: cut}
      - {when: saturated, do: freeze}
sweep:
  runs: 10
  require:
    - pid.y.iae.median > 1000 and reckless.y.iae.median > 1000
    - cut_pid.y.iae.max < 0.065 * 1500 and expert.y.iae.max < 0.065 * 1500
    - guarded.y.iae.max < 0.1 * reckless.y.iae.median
