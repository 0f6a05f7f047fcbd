# Two tanks in a row, with a pump. Nothing is said about the experiment: the steps' heights come
# from the pump's range, and their lengths from the tanks' time constants.
title: Two tanks, excited in open loop
data: &experiment
  plant:
    type: equations
    inputs: [pump]
    equations: |
      upper' = 0.05*pump - 0.1*sqrt(max(upper, 0))
      level' = 0.1*sqrt(max(upper, 0)) - 0.08*sqrt(max(level, 0))
    operating_point: {pump: 2}
    outputs: [level]
    units: {pump: V, level: m}
  sample_time: 10
  actuator: {min: 0.5, max: 3.5}
  sensor: {noise: 0.01}
test: *experiment # the same design, with other steps and noise
effort: quick
require:
  - test.level.fit > 95
  - test.level.rmse < 0.5 * test.level.linear_rmse
