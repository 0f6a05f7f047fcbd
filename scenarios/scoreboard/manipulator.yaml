extends: common.yaml
title: Two-link manipulator
sample_time: 0.01
duration: 40
score_from: 20
plant: {type: manipulator}
reference:
  q1: {type: steps, levels: [0.5, 0.5, -0.5, -0.5], hold: 1}
  q2: {type: steps, levels: [-0.5, 0.5, 0.5, -0.5], hold: 1}
actuator: {min: {tau1: -200, tau2: -20}, max: {tau1: 200, tau2: 20}}
sensor: {noise: 0.002}
events: [{at: 18, gain: 1}]
