# Both joints follow a reference model. At 15 s the arm picks up a load, and its friction doubles.
title: A two-link arm picks up a load
sample_time: 0.005
duration: 30
score_from: 18
plant: {type: manipulator}
reference:
  q1: {type: steps, levels: [1, -0.5], hold: 2}
  q2: {type: steps, levels: [-1, 0.5, 1], hold: 1.5}
reference_model: {num: [16], den: [1, 8, 16]}
actuator: {min: {tau1: -200, tau2: -20}, max: {tau1: 200, tau2: 20}}
sensor: {noise: 0.0005}
events:
  - {at: 15, set: {p1: 5, p2: 0.4, p3: 0.5, Fs1: 17, Fs2: 4.7}}
controllers:
  pid: {type: pid}
  mrac: {type: nn_mrac}
sweep:
  runs: 10
  require:
    - mrac.q1.rmse.max < 0.5 * pid.q1.rmse.median and mrac.q2.rmse.max < 0.5 * pid.q2.rmse.median
