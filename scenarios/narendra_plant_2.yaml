# Example 2 of Narendra and Parthasarathy (1990): nonlinear in the past outputs, and linear in the input.
# The input is the paper's test signal. identify/narendra_2.yaml learns a model of this plant.
title: Narendra and Parthasarathy's plant 2
sample_time: 1
duration: 101
plant:
  type: equations
  equations: |
    y[k+1] = y[k]*y[k-1]*(y[k] + 2.5)/(1 + y[k]^2 + y[k-1]^2) + u[k]
reference: sin(2*pi*t/25)
controllers:
  free: open_loop
require:
  - abs(free.y.final - 0.04205) < 5e-6
