extends: common.yaml
title: Van der Pol
sample_time: 0.05
duration: 100
score_from: 50
plant: {type: van_der_pol}
reference: {type: steps, levels: [1, -1], hold: 5}
actuator: {min: -40, max: 40}
sensor: {noise: 0.004}
events: [{at: 45, gain: 1}]
