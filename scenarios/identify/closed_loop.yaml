# A ball under a magnet falls or sticks without feedback, so a controller holds it while a signal is
# added to the current. No free run of such a model follows the data for long: judge it by its
# parameters and its one-step fit.
title: Magnetic levitation, identified in closed loop
data:
  plant:
    type: equations
    params: {pull: 0.004, drag: 3}
    inputs: [current]
    equations: &ball |
      gap'' = 9.81 - pull*(current/gap)^2 - drag*gap'
    operating_point: {gap: 0.02}
    initial: {gap: 0.02}
    outputs: [gap]
    units: {current: A, gap: m}
  sample_time: 0.002
  duration: 3
  actuator: {min: 0, max: 3}
  sensor: {noise: 0.00001}
  controller: {type: pid, kp: -150, ki: -400, kd: -3}
  reference: {type: steps, levels: [0.02, 0.022, 0.018], hold: 0.5}
  excitation: {type: prbs, amplitude: 0.15, hold: 0.02}
model:
  type: grey_box
  plant: {type: equations, params: {pull: 0.01, drag: 1}, inputs: [current], equations: *ball,
          outputs: [gap]}
  fit: [pull, drag]
effort: quick
require:
  - abs(params.pull.value / 0.004 - 1) < 0.01
  - abs(params.drag.value / 3 - 1) < 0.1
  - held_back.gap.one_step_fit > 95
