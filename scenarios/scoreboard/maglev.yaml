extends: common.yaml
title: Magnetic levitation
sample_time: 0.05
duration: 100
score_from: 50
plant: {type: maglev, operating_point: {y: 2}}
reference: {type: steps, levels: [3, 1], hold: 5}
actuator: {min: 0.5, max: 4}
sensor: {noise: 0.004}
events: [{at: 45, gain: 1}]
