# Example 7 of Narendra and Parthasarathy (1990). The reference drives the model far from rest.
title: Narendra and Parthasarathy's example 7
sample_time: 1
duration: 500
score_from: 100
plant:
  type: equations
  equations: y[k+1] = y[k]*y[k-1]*(y[k] + 2.5)/(1 + y[k]^2 + y[k-1]^2) + u[k]
reference: sin(2*pi*t/25)
reference_model: {num: [1, 0], den: [1, -0.6, -0.2], discrete: true}
actuator: {min: -5, max: 5}
controllers:
  narma: {type: narma_l2, horizon: 1}    # one step ahead, as in the paper
require:
  - narma.y.rmse < 0.062
sweep:
  grid:
    seed: {from: 1, to: 10, count: 10}
  require:
    - narma.y.rmse.max < 0.062
