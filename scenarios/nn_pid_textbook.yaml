# The three textbook rules start from a tuned PID's gains, on the plant that the single neuron is
# usually shown on. Each ends up worse than leaving the gains alone. The hardened law does not.
# On a grid of 910 gains, the PID has the least error among those that settle at twice the gain.
title: Textbook neural PIDs against a tuned PID
sample_time: 1
duration: 1200
plant:
  type: equations
  params: {gain: 1}
  inputs: [u]
  equations: |
    y[k+1] = 0.368*y[k] + 0.26*y[k-1] + gain*(0.1*u[k] + 0.632*u[k-1])
  outputs: [y]
reference: {type: steps, levels: [0.5, -0.5], hold: 60}
actuator: {min: -10, max: 10}
sensor: {noise: 0.002}
controllers:
  pid: {type: pid, kp: 0.9, ki: 0.24, kd: 0.05}
  hebb: {type: nn_pid, rule: hebb, kp: 0.9, ki: 0.24, kd: 0.05}
  bp: {type: nn_pid, rule: bp, kp: 0.9, ki: 0.24, kd: 0.05}
  rbf: {type: nn_pid, rule: rbf, kp: 0.9, ki: 0.24, kd: 0.05}
  hardened: {type: nn_pid, kp: 0.9, ki: 0.24, kd: 0.05}
require:
  - hebb.y.iae > 1.2 * pid.y.iae
  - bp.y.iae > 1.2 * pid.y.iae
  - rbf.y.iae > pid.y.iae
  - hardened.y.iae < 1.1 * pid.y.iae
