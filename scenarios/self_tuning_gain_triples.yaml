extends: self_tuning.yaml
title: Self-tuning control after the gain triples
events: [{at: 1000, gain: 3}]
controllers: {frozen_fuzzy: null, neuron: null, quick: null}
sweep:
  require:
    - indirect.y.rmse.median < 0.026
    - direct.y.rmse.median < 0.0057
    - fuzzy.y.rmse.median < 0.0057
    - slow.y.rmse.median < 0.03
