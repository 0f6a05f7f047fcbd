# W2 as a run, and W3b as a sweep: the plain Lyapunov law on 121 Gaussians.
sample_time: 0.005
duration: 10
solver: rk4
plant: arm
reference: sin(t)
reference_model: {num: [9], den: [1, 6, 9]}
controllers:
  mrac:
    type: nn_mrac
    network: {type: rbf, grid: [11, 11], range: [[-2, 2], [-2, 2]], width: 0.4}
    feedback: [25, 10]
    input_gain: 1
    rate: 500
    sigma: 0.0001
sweep:
  grid:
    plant.params.gravity: {from: 5, to: 15, count: 32}
    plant.params.damping: {from: 0.5, to: 3, count: 32}
