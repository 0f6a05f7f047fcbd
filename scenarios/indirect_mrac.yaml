# The arm of Hagan, Demuth and De Jesus (2002). The network is trained through an identified model.
title: Indirect MRAC of a one-link arm
sample_time: 0.05
duration: 60
plant: {type: arm}
reference: {type: aprbs, min: -1, max: 1, hold: 3}
reference_model: {num: [9], den: [1, 6, 9]}
actuator: {min: -30, max: 30}
controllers:
  pid: {type: pid}
  mrac: {type: indirect_mrac}
sweep:
  grid:
    seed: {from: 1, to: 10, count: 10}
  require:
    - mrac.failed == 0 and mrac.q.rmse.median < 0.002
