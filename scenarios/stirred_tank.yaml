# An IAE of 18 is a mean error of 6% of a step. With preview, the predictive controller starts early.
title: Model-based control of a catalytic tank
sample_time: 0.2
duration: 360
score_from: 60
plant: {type: stirred_tank}
reference: {type: steps, levels: [21.2, 20.2], hold: 30}
actuator: {min: 0, max: 4}
sensor: {noise: 0.002}
controllers:
  pid: {type: pid}
  imc: {type: nn_imc}
  mpc: {type: nn_mpc}
  preview: {type: nn_mpc, preview: 20}
sweep:
  grid:
    seed: {from: 1, to: 10, count: 10}
  require:
    - imc.Cb.iae.median < 17.7
    - mpc.Cb.iae.median < 18.3
    - preview.Cb.iae.median < 0.7 * mpc.Cb.iae.median
