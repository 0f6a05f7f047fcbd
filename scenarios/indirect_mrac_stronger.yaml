extends: indirect_mrac.yaml
title: Indirect MRAC of an arm that is 30% stronger than its model
events: [{at: 0, gain: 1.3}]
sweep:
  require:
    - mrac.failed == 0 and mrac.q.rmse.median < 0.023
