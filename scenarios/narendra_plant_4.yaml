# Example 4 of Narendra and Parthasarathy (1990): one function of five past values.
# The input is the paper's test signal. identify/narendra_4.yaml learns a model of this plant.
title: Narendra and Parthasarathy's plant 4
sample_time: 1
duration: 101
plant:
  type: equations
  equations: |
    y[k+1] = (y[k]*y[k-1]*y[k-2]*u[k-1]*(y[k-2] - 1) + u[k])/(1 + y[k-1]^2 + y[k-2]^2)
reference: if(t <= 500, sin(2*pi*t/250), 0.8*sin(2*pi*t/250) + 0.2*sin(2*pi*t/25))
controllers:
  free: open_loop
require:
  - abs(free.y.final - 0.40923) < 5e-6
