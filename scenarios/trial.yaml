# Every learner by trial from `type:` alone, frozen, beside LQR. The sweep trains each from ten
# seeds, and starts each policy from 25 places that it has not practised.
title: Learning to balance by trial
sample_time: 0.02
duration: 10
plant: {type: cartpole, initial: {x: 0.5, phi: 0.1}}
actuator: {min: -10, max: 10}
limits: {x: [-2.4, 2.4], phi: [-pi/15, pi/15]}
controllers:
  lqr: {type: lqr, q: [10, 1, 1, 0.1], r: 0.1}
  random_search: {type: random_search}
  policy_gradient: {type: policy_gradient}
  adhdp: {type: adhdp}
  q_learning: {type: q_learning}
  ase_ace: {type: ase_ace}
sweep:
  grid:
    seed: {from: 1, to: 10, count: 10}
    plant.initial.x: {from: -0.5, to: 0.5, count: 5}
    plant.initial.phi: {from: -0.1, to: 0.1, count: 5}
  require:
    - lqr.failed + random_search.failed + policy_gradient.failed + adhdp.failed + ase_ace.failed == 0
    - q_learning.failed < 25
    - adhdp.x.iae.mean < 1.1 * lqr.x.iae.mean and policy_gradient.x.iae.mean < 1.5 * lqr.x.iae.mean
