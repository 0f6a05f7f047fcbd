# Every type of controller, and every form with a law of its own, on one mildly nonlinear plant.
sample_time: 0.1
duration: 60
plant:
  type: equations
  inputs: [u]
  outputs: [y]
  operating_point: {y: 1}
  equations: |
    y' = w
    w' = 4*(u - y - 0.25*y^3) - 3*w
reference: {type: steps, levels: [0.7, 1.3], hold: 10}
reference_model: {num: [4], den: [1, 4, 4]}
actuator: {min: -0.4, max: 2.9}
sensor: {noise: 0.001}
limits: {y: [-1, 3]}
controllers:
  open_loop: {type: open_loop}
  pid: {type: pid}
  lqr: {type: lqr}
  state_feedback: {type: state_feedback, gain: [2, 1]}
  equations: {type: equations, equations: "u = z + y_ref - y + 0.01*sin(t)\nz' = y_ref - y + 5*(u_applied - u)"}
  nn_pid: {type: nn_pid, network: bp}
  nn_mrac: {type: nn_mrac}
  hidden_layer: {type: nn_mrac, network: {type: mlp}}
  nn_str: {type: nn_str}
  neuro_fuzzy: {type: neuro_fuzzy}
  model_free: {type: model_free}
  feedback_error: {type: feedback_error}
  nn_mpc: {type: nn_mpc}
  nn_imc: {type: nn_imc}
  narma_l2: {type: narma_l2}
  indirect_mrac: {type: indirect_mrac, caution: 1, epochs: 5}
  clone: {type: clone, teacher: pid}
  expert: {type: expert}
  ase_ace: {type: ase_ace, steps: 2000}
  adhdp: {type: adhdp, steps: 1000}
  q_learning: {type: q_learning, steps: 2000}
  policy_gradient: {type: policy_gradient, steps: 2000}
  random_search: {type: random_search, steps: 2000}
