# The plant's gain varies with its output, and halfway it falls to a third. The PID is tuned for
# the plant before the fall; nn_str learns the new gain.
title: A nonlinear plant loses two thirds of its gain
sample_time: 1
duration: 800
plant:
  type: equations
  params: {b: 1}
  inputs: [u]
  equations: |
    y[k+1] = 0.7*sin(y[k]) + b*(1.2 + cos(y[k]))*u[k-1]
  outputs: [y]
reference: {type: steps, levels: [1.5, -1], hold: 40}
actuator: {min: -8, max: 8}
sensor: {noise: 0.005}
events:
  - {at: 420, set: {b: 0.333}}
controllers:
  pid: {type: pid, kp: 0.244, ki: 0.127, kd: 0.026, tf: 3}
  str: {type: nn_str}
require:
  - str.ok
  - str.y.iae < 0.6 * pid.y.iae
