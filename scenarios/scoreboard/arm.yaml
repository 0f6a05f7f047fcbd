extends: common.yaml
title: One-link arm
sample_time: 0.05
duration: 80
score_from: 40
plant: {type: arm}
reference: {type: steps, levels: [0.5, -0.5], hold: 4}
actuator: {min: -60, max: 60}
sensor: {noise: 0.002}
events: [{at: 36, gain: 1}]
