# The first of two steps. From the project's folder:
#     nnloop identify scenarios/chain/experiment.yaml
#     nnloop run scenarios/chain/control.yaml
title: A levitated magnet, from an experiment
data:
  plant: {type: maglev, operating_point: {y: 2}}
  sample_time: 0.05
  duration: 120
  excitation: {type: aprbs, min: 0.5, max: 4, hold: [0.1, 1]}
  sensor: {noise: 0.004}
effort: quick
