title: XOR with 2 to 30 hidden units
data:
  columns: [u1, u2, y]
  rows: [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
search: [2, 3, 4, 6, 10, 20, 30]
goal: 0.01
epochs: 200
seeds: 50
require:
  - hidden_2.stop.goal > 0.3 # two units are enough, but may stick in a local minimum
  - hidden_6.stop.goal > 0.9
  - hidden_30.stop.goal == 1
  - hidden_30.epochs <= hidden_2.epochs
