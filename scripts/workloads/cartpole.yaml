# W1 as a run, and W3 as a sweep. The gain is the continuous LQR's for Q = diag(1, 1, 10, 1), R = 0.1.
sample_time: 0.01
duration: 20
solver: rk4
plant: {type: cartpole, initial: {phi: 0.2}}
reference: 0.5*sin(0.5*t)
actuator: {min: -20, max: 20}
controllers:
  feedback: {type: state_feedback, gain: [-3.162278, -6.015587, -49.543876, -12.847525]}
sweep:
  grid:
    plant.params.m: {from: 0.05, to: 0.5, count: 32}
    plant.params.L: {from: 0.3, to: 0.8, count: 32}
