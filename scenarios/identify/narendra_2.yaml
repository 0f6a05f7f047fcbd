# Example 2 of Narendra and Parthasarathy (1990): nonlinear in the past outputs, and linear in the input.
# As in the paper, the model learns from uniform random input, and is tested on sines. Here the
# test is a free run, which is harder than the paper's prediction of one step.
title: Narendra and Parthasarathy's example 2
data:
  plant: &plant
    type: equations
    equations: |
      y[k+1] = y[k]*y[k-1]*(y[k] + 2.5)/(1 + y[k]^2 + y[k-1]^2) + u[k]
  sample_time: 1
  duration: 1000
  excitation: {type: aprbs, min: -2, max: 2, hold: 1}
test:
  plant: *plant
  sample_time: 1
  duration: 500
  excitation: sin(2*pi*t/25)
model: {type: narx, na: 2, nb: 1, nk: 1}
effort: quick
require:
  - test.y.fit > 93
