# Example 1 of Narendra and Parthasarathy (1990): a linear plant behind a wavy function of the input.
# As in the paper, the model learns from uniform random input, and is tested on sines. Here the
# test is a free run, which is harder than the paper's prediction of one step.
title: Narendra and Parthasarathy's example 1
data:
  plant: &plant
    type: equations
    equations: |
      y[k+1] = 0.3*y[k] + 0.6*y[k-1] + 0.6*sin(pi*u[k]) + 0.3*sin(3*pi*u[k]) + 0.1*sin(5*pi*u[k])
  sample_time: 1
  duration: 1000
  excitation: {type: aprbs, min: -1, max: 1, hold: 1}
test:
  plant: *plant
  sample_time: 1
  duration: 500
  excitation: sin(2*pi*t/250)
model: {type: narx, na: 2, nb: 1, nk: 1}
effort: quick
require:
  - test.y.fit > 80    # the sines take the output far beyond its training range
