# Example 8 of Narendra and Parthasarathy (1990): the input acts twice, through a zero at -0.8.
title: Narendra and Parthasarathy's example 8
sample_time: 1
duration: 500
score_from: 100
plant:
  type: equations
  equations: y[k+1] = 5*y[k]*y[k-1]/(1 + y[k]^2 + y[k-1]^2 + y[k-2]^2) + u[k] + 0.8*u[k-1]
reference: sin(2*pi*t/25)
reference_model: {num: [1, 0, 0], den: [1, -0.32, -0.64, 0.5], discrete: true}
actuator: {min: -5, max: 5}
controllers:
  narma: {type: narma_l2, horizon: 1}    # one step ahead, as in the paper
require:
  - narma.y.rmse < 0.1
