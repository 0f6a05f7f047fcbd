extends: common.yaml
title: Discrete, rational
sample_time: 1
duration: 1200
score_from: 600
plant:
  type: equations
  equations: |
    y[k+1] = (u[k] - 0.1*y[k])/(1 + y[k]^2)
reference: {type: steps, levels: [0.8, -0.8], hold: 60}
actuator: {min: -10, max: 10}
sensor: {noise: 0.0032}
events: [{at: 540, gain: 1}]
