extends: common.yaml
title: Catalytic tank
sample_time: 0.2
duration: 600
score_from: 300
plant: {type: stirred_tank}
reference: {type: steps, levels: [21.2, 20.2], hold: 30}
actuator: {min: 0, max: 4}
sensor: {noise: 0.002}
events: [{at: 270, gain: 1}]
