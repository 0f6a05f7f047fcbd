extends: nn_pid_gain_triples.yaml
title: An adaptive PID after the gain falls to a third
events: [{at: 1200, gain: 1/3}]
sweep:
  require:
    - nn.failed == 0 and nn.y.iae.median < 0.056 * 1200 and quick.y.iae.median < 0.052 * 1200
