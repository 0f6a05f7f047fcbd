# Example 4 of Narendra and Parthasarathy (1990): one function of five past values.
# As in the paper, the model learns from uniform random input, and is tested on sines. Here the
# test is a free run, which is harder than the paper's prediction of one step.
title: Narendra and Parthasarathy's example 4
data:
  plant: &plant
    type: equations
    equations: |
      y[k+1] = (y[k]*y[k-1]*y[k-2]*u[k-1]*(y[k-2] - 1) + u[k])/(1 + y[k-1]^2 + y[k-2]^2)
  sample_time: 1
  duration: 1000
  excitation: {type: aprbs, min: -1, max: 1, hold: 1}
test:
  plant: *plant
  sample_time: 1
  duration: 800
  excitation: if(t <= 500, sin(2*pi*t/250), 0.8*sin(2*pi*t/250) + 0.2*sin(2*pi*t/25))
model: {type: narx, na: 3, nb: 2, nk: 1}
effort: quick
require:
  - test.y.fit > 85
