# The second step: control through the model that experiment.yaml wrote. The magnet is 30% stronger
# than that model from 20 s on. Outside the source tree, set controllers.mpc.model to that file.
extends: ../maglev.yaml
title: Predictive control through an identified model
events: [{at: 20, set: {alpha: 19.5}}]
controllers:
  imc: null
  calm_imc: null
  narma: null
  mpc: {type: nn_mpc, model: ../../out/experiment/model.json}
sweep: null
require:
  - mpc.y.iae < 1.05 * pid.y.iae
