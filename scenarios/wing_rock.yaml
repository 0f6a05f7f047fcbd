# The roll of a slender wing (Singh, Yim and Wells 1995). At 80 s the aerodynamic moment triples.
title: Wing rock that gets stronger
sample_time: 0.01
duration: 160
plant:
  type: equations
  params: {d: 1}
  inputs: [u]
  equations: |
    moment = 0.8 + 0.2314*phi + 0.6918*p - 0.6245*abs(phi)*p + 0.0095*abs(p)*p + 0.0214*phi^3
    phi' = p
    p' = 3*u + d*moment
  outputs: [phi]
reference: {type: steps, levels: [1, -1, 2, 0], hold: 5}
reference_model: {num: [4], den: [1, 4, 4]}
sensor: {noise: 0.002}
events:
  - {at: 80, set: {d: 3}}
score_from: 120
controllers:
  pid: {type: pid, kp: 400, ki: 1600, kd: 8, tf: 0.01}   # the least RMSE on a grid
  rbf: {type: nn_mrac}
  mlp: {type: nn_mrac, network: {type: mlp, hidden: 10}}
  slow: {type: nn_mrac, feedback: [4, 4], rate: 2}
  concurrent: {type: nn_mrac, feedback: [4, 4], rate: 2, history: 40}
require:
  - rbf.phi.rmse < 1.1 * pid.phi.rmse
  - mlp.phi.rmse < 2 * pid.phi.rmse
  - rbf.u.activity < 0.05 * pid.u.activity
sweep:
  runs: 10
  require:
    - rbf.phi.rmse.max < 0.012 and mlp.phi.rmse.max < 0.06
    - concurrent.phi.rmse.max < 0.029 and concurrent.phi.rmse.max < 0.5 * slow.phi.rmse.median
