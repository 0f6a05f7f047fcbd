extends: common.yaml
title: Motor speed
sample_time: 0.01
duration: 16
score_from: 8
plant: {type: dc_motor}
reference: {type: steps, levels: [100, 40], hold: 0.8}
actuator: {min: -24, max: 24}
sensor: {noise: 0.12}
events: [{at: 7.2, gain: 1}]
