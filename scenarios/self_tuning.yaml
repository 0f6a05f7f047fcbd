# A rational plant follows random steps through a reference model. The last quarter is scored.
# The two files that extend this one change the plant's gain at half time.
title: Self-tuning, fuzzy and model-free control
sample_time: 1
duration: 2000
score_from: 1500
plant:
  type: equations
  equations: y[k+1] = (u[k] - 0.1*y[k])/(1 + y[k]^2)
reference: {type: aprbs, min: -0.8, max: 0.8, hold: 25}
reference_model: {num: [0.4], den: [1, -0.6], discrete: true}
actuator: {min: -10, max: 10}
sensor: {noise: 0.003}
controllers:
  pid: {type: pid}
  indirect: {type: nn_str}
  direct: {type: nn_str, form: direct}
  fuzzy: {type: neuro_fuzzy}
  frozen_fuzzy: {type: neuro_fuzzy, frozen: true}
  free: {type: model_free}
  quick: {type: model_free, rate: 0.5}
  slow: {type: model_free, rate: 0.2}
  neuron: {type: model_free, network: neuron}
sweep:
  grid:
    seed: {from: 1, to: 10, count: 10}
  require:
    - indirect.y.rmse.median < 0.0019
    - direct.y.rmse.median < 0.0037
    - fuzzy.y.rmse.median < 0.0037
    - frozen_fuzzy.y.rmse.median < 0.0017
    - free.y.rmse.median < 0.023 and slow.y.rmse.median < 0.023 and quick.y.rmse.median < 0.012
    - neuron.y.rmse.median < pid.y.rmse.median
