# At 30 s the cart becomes three times as heavy. LQR drops the pole, and NN-MRAC holds it.
title: A cart that gets heavier
sample_time: 0.01
duration: 80
plant: {type: cartpole}
reference: {type: steps, levels: [0.5, -0.5], hold: 10}
actuator: {min: -20, max: 20}
sensor: {noise: 0.001}
events:
  - {at: 30, set: {M: 3}}
limits: {phi: [-0.5, 0.5]}
controllers:
  lqr: {type: lqr, q: [1, 1, 10, 1], r: 0.1}
  mrac: {type: nn_mrac, baseline: {type: lqr, q: [1, 1, 10, 1], r: 0.1}}
require:
  - lqr.ok == 0
  - mrac.ok == 1
  - mrac.x.rmse < 0.4
