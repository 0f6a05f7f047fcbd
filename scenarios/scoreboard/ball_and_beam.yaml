extends: common.yaml
title: Ball and beam
sample_time: 0.02
duration: 120
score_from: 60
plant: {type: ball_and_beam}
limits: {r: [-1, 1], th: [-0.5, 0.5]}
reference: {type: steps, levels: [0.25, -0.25], hold: 6}
actuator: {min: -20, max: 20}
sensor: {noise: 0.001}
events: [{at: 54, gain: 1}]
