# Each controller works through one model, which is identified from the nominal plant. The limits of
# the current set the pace, so expect a tie with the PID. An IAE of 10 is a mean error of 10% of a step.
title: Model-based control of a levitated magnet
sample_time: 0.05
duration: 60
score_from: 10
plant: {type: maglev, operating_point: {y: 2}}
reference: {type: steps, levels: [3, 1], hold: 5}
actuator: {min: 0.5, max: 4}
sensor: {noise: 0.004}
controllers:
  pid: {type: pid}
  imc: {type: nn_imc}
  calm_imc: {type: nn_imc, horizon: 7, lag: 0.2}
  mpc: {type: nn_mpc}
  narma: {type: narma_l2}
sweep:
  grid:
    seed: {from: 1, to: 10, count: 10}
  require:
    - imc.y.iae.median < 10
    - calm_imc.y.iae.median < 10 and calm_imc.i.activity.median < 0.047
    - mpc.y.iae.median < 9.5
    - narma.y.iae.median < 10 and narma.i.activity.median < 0.115
