# The mass, stiffness and damping of a hardening spring, from guesses that are several times off,
# through a sensor whose noise drifts.
title: A spring's parameters, with confidence intervals
data:
  plant:
    type: equations
    params: {m: 2, k: 8, c: 0.6, hardening: 3}
    inputs: [force]
    equations: &spring |
      x'' = (force - k*x - hardening*x^3 - c*x')/m
    outputs: [x]
    units: {force: N, x: m}
  sample_time: 0.1
  actuator: {min: -10, max: 10}
  sensor: {noise: {type: noise, deviation: 0.02, time_constant: 1}}
model:
  type: grey_box
  plant:
    type: equations
    params: {m: 0.5, k: 30, c: 3, hardening: 0}
    inputs: [force]
    equations: *spring
    outputs: [x]
  fit: [m: [0.01, 100], k, c, hardening]
effort: quick
require:
  - params.m.low < 2 < params.m.high
  - params.k.low < 8 < params.k.high
  - abs(params.c.value / 0.6 - 1) < 0.05
  - abs(params.hardening.value / 3 - 1) < 0.05
  - held_back.x.fit > 95
