# The pole hangs down. A typed law pumps energy into it (Astrom and Furuta 2000), and near the top
# it hands over to LQR, or to NN-MRAC, which also copes with the cart getting heavier at 20 s.
title: Swinging up and balancing the cart-pole
sample_time: 0.01
duration: 40
score_from: 30
plant: {type: cartpole, initial: {phi: 3}, angles: [phi]}
actuator: {min: -20, max: 20}
sensor: {noise: 0.001}
events: [{at: 20, set: {M: 3}}]
limits: {x: [-2.4, 2.4]}
score: [phi]
controllers:
  lqr:
    type: equations
    parts:
      balance: {type: lqr, q: [1, 1, 10, 1], r: 0.1, active: is_up}
    equations: &swing |
      is_up = cos(phi) > 0.9
      energy = w^2/(1.5*9.81/0.5) + cos(phi) - 1     # 0 at rest upright, and -2 hanging
      pump = clamp(10*energy*w*cos(phi), -8, 8) - 2*x - 2*v
      u = if(is_up, balance.u, pump)
  mrac:
    type: equations
    parts:
      balance: {type: nn_mrac, baseline: {type: lqr, q: [1, 1, 10, 1], r: 0.1}, active: is_up}
    equations: *swing
require:
  - mrac.ok and mrac.phi.max_error < 0.02 and mrac.x.max_error < 0.05
sweep:
  runs: 10
  require:
    - mrac.failed == 0 and mrac.phi.max_error.max < 0.02
