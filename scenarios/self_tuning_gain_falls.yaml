extends: self_tuning.yaml
title: Self-tuning control after the gain falls to a third
events: [{at: 1000, gain: 1/3}]
controllers: {frozen_fuzzy: null, neuron: null}
sweep:
  require:
    - indirect.y.rmse.median < 0.002
    - direct.y.rmse.median < 0.018
    - fuzzy.y.rmse.median < 0.018
    - free.y.rmse.median < 0.036 and quick.y.rmse.median < 0.036
