# Does it still work when the plant is not what I thought? The controllers are designed for the
# nominal cart, and meet 512 others. LQR loses the heavy carts, and the network the long poles.
# `nnloop tune` then finds weights with which LQR holds nearly all.
title: A cart-pole of unknown mass and length
sample_time: 0.02
duration: 20
plant: {type: cartpole}
reference: {type: steps, levels: [0.5, -0.5], hold: 10}
actuator: {min: -20, max: 20}
sensor: {noise: 0.001}
limits: {phi: [-0.5, 0.5], x: [-2.4, 2.4]}
controllers:
  lqr: {type: lqr, q: [1, 1, 10, 1], r: 0.1}
  mrac: {type: nn_mrac, baseline: {type: lqr, q: [1, 1, 10, 1], r: 0.1}}
sweep:
  random:
    plant.params.M: {log_uniform: [0.5, 4]}
    plant.params.L: {uniform: [0.2, 1]}
    plant.params.f: {normal: [0.1, 0.1]}
  runs: 512
  require:
    - lqr.failure_rate.high < 0.35 and mrac.failure_rate.high < 0.5
tune:
  search: [lqr]
  subject_to: [u.activity < 1]
