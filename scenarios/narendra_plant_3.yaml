# Example 3 of Narendra and Parthasarathy (1990): separate functions of the output and the input.
# The input is the paper's test signal. identify/narendra_3.yaml learns a model of this plant.
title: Narendra and Parthasarathy's plant 3
sample_time: 1
duration: 101
plant:
  type: equations
  equations: |
    y[k+1] = y[k]/(1 + y[k]^2) + u[k]^3
reference: sin(2*pi*t/25) + sin(2*pi*t/10)
controllers:
  free: open_loop
require:
  - abs(free.y.final + 0.49549) < 5e-6
