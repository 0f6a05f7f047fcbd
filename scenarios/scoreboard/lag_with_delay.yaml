extends: common.yaml
title: Lag with five samples of delay
sample_time: 1
duration: 3000
score_from: 1500
plant:
  type: equations
  equations: |
    y[k+1] = 0.9*y[k] + 0.1*u[k-4]
reference: {type: steps, levels: [0.5, -0.5], hold: 150}
actuator: {min: -10, max: 10}
sensor: {noise: 0.002}
events: [{at: 1350, gain: 1}]
