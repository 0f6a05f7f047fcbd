# A network copies LQR from two demonstrations of 5 s, and two rounds of DAgger. The sweep trains it
# from ten seeds, and starts each from 25 places.
title: Cloning a regulator
sample_time: 0.02
duration: 10
plant: {type: cartpole, initial: {x: 0.5, phi: 0.1}}
actuator: {min: -10, max: 10}
limits: {x: [-2.4, 2.4], phi: [-pi/15, pi/15]}
controllers:
  lqr: {type: lqr, q: [1, 1, 10, 1], r: 0.1}
  student: {type: clone, teacher: lqr, samples: 500}
sweep:
  grid:
    seed: {from: 1, to: 10, count: 10}
    plant.initial.x: {from: -0.5, to: 0.5, count: 5}
    plant.initial.phi: {from: -0.1, to: 0.1, count: 5}
  require:
    - student.failed == 0 and student.x.ise.mean < 1.005 * lqr.x.ise.mean
