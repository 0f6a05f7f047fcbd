extends: common.yaml
title: Discrete, zero at -6.3
sample_time: 1
duration: 1200
score_from: 600
plant:
  type: equations
  equations: |
    y[k+1] = 0.368*y[k] + 0.26*y[k-1] + 0.1*u[k] + 0.632*u[k-1]
reference: {type: steps, levels: [0.5, -0.5], hold: 60}
actuator: {min: -10, max: 10}
sensor: {noise: 0.002}
events: [{at: 540, gain: 1}]
