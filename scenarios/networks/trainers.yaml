title: Every trainer on one curve
data:
  grid: {x: {from: -1, to: 1, count: 41}}
  equations: y = sin(2*pi*x) * exp(-x)
hidden: 8
trainer: [lm, bfgs, lbfgs, cg, rprop, adam, gd, sgd, momentum, adaptive, adaptive_momentum, falling, genetic, swarm]
goal: 0.02
epochs: 1000
seeds: 3
folds: 0 # this compares speeds, not models
require:
  - lm.stop.goal == 1
  - lm.epochs < bfgs.epochs and bfgs.epochs < gd.epochs
  - momentum.train.rmse < gd.train.rmse
  - genetic.train.rmse < 0.5 and swarm.train.rmse < 0.5 # the curve's own deviation is 0.9
