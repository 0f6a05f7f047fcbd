# W5: the textbook predictive problem on a 4-7-1 network. scripts/bench supplies the model.
sample_time: 0.2
duration: 200
solver: rk4
plant: {type: stirred_tank, operating_point: {w1: 1}, initial: {h: 30, Cb: 22}}
reference: {type: steps, levels: [22.3, 21.6, 22.4, 21.5, 21.0, 21.8, 22.6, 22.0, 21.3, 22.0], hold: 20}
actuator: {min: 0, max: 4}
controllers:
  mpc: {type: nn_mpc, horizon: 7, moves: 2, move_weight: 0.05, lag: inf}
