extends: common.yaml
title: Quadruple tank
sample_time: 2
duration: 6000
score_from: 3000
plant: {type: quadruple_tank}
reference:
  h1: {type: steps, levels: [13.3, 13.3, 11.3, 11.3], hold: 150}
  h2: {type: steps, levels: [11.8, 13.8, 13.8, 11.8], hold: 150}
actuator: {min: 0, max: 10}
sensor: {noise: 0.004}
events: [{at: 2700, gain: 1}]
