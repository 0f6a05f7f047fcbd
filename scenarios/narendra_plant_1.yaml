# Example 1 of Narendra and Parthasarathy (1990): a linear plant behind a wavy function of the input.
# The input is the paper's test signal. identify/narendra_1.yaml learns a model of this plant.
title: Narendra and Parthasarathy's plant 1
sample_time: 1
duration: 101
plant:
  type: equations
  equations: |
    y[k+1] = 0.3*y[k] + 0.6*y[k-1] + 0.6*sin(pi*u[k]) + 0.3*sin(3*pi*u[k]) + 0.1*sin(5*pi*u[k])
reference: sin(2*pi*t/250)
controllers:
  free: open_loop
require:
  - abs(free.y.final - 4.35589) < 5e-6
