# A steam valve heats a flow of water, which passes a pipe and a thermowell. Time is in seconds.
# The steam supply changes what one percent of valve gives: it triples, then falls to a third.
# On a grid of 924 gains, the PID has the least error at the first supply among those that still
# settle at twice that supply.
title: Heat exchanger whose steam supply changes
sample_time: 0.5
duration: 18000
plant:
  type: equations
  params: {supply: 1}
  inputs: [valve]
  equations: |
    wall' = (20 + supply*valve - wall)/20
    T' = (wall - T)/5
  outputs: [T]
  operating_point: {T: 40}
reference: {type: steps, levels: [42, 38], hold: 150}
actuator: {min: 0, max: 100, delay: 4}
sensor: {noise: 0.01}
events:
  - {at: 6000, set: {supply: 3}}
  - {at: 12000, set: {supply: 0.333}}
controllers:
  pid: {type: pid, kp: 3.5, ki: 0.09, kd: 14, tf: 0.5}
  neuron: {type: nn_pid, kp: 3.5, ki: 0.09, kd: 14, tf: 0.5}
  bp: {type: nn_pid, network: bp, kp: 3.5, ki: 0.09, kd: 14, tf: 0.5}
  rbf: {type: nn_pid, network: rbf, kp: 3.5, ki: 0.09, kd: 14, tf: 0.5}
require:
  - neuron.T.iae < 0.7 * pid.T.iae
  - bp.T.iae < 0.7 * pid.T.iae
  - rbf.T.iae < 0.7 * pid.T.iae
