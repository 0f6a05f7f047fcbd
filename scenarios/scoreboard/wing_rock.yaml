extends: common.yaml
title: Wing rock
sample_time: 0.02
duration: 100
score_from: 50
plant: {type: wing_rock}
reference: {type: steps, levels: [1, -1], hold: 5}
actuator: {min: -10, max: 10}
sensor: {noise: 0.004}
events: [{at: 45, gain: 1}]
