title: The path of a single neuron down its error surface
data:
  grid: {x: {from: -1, to: 1, count: 21}}
  equations: y = tanh(2*x - 1)
network: {hidden: 0, output: tanh, init: small}
scaling: none # so that the weights are the equation's own: 2 and -1
trainer: momentum
goal: 0.001
require:
  - stop.goal == 1
