title: Nguyen-Widrow against small random starts
data:
  grid: {x: {from: -1, to: 1, count: 21}}
  equations: y = sin(2*pi*x)
hidden: 10
goal: 0.05
epochs: 20000
seeds: 21
trainer: [gd, lm]
variants:
  nguyen_widrow: {network: {init: nguyen_widrow}}
  small: {network: {init: small}}
folds: 0 # this compares speeds, not models
require:
  - nguyen_widrow_gd.epochs < 0.5 * small_gd.epochs
  - nguyen_widrow_lm.epochs < small_lm.epochs
