title: A perceptron cannot learn XOR
data:
  columns: [u1, u2, y]
  rows: [[0, 0, even], [0, 1, odd], [1, 0, odd], [1, 1, even]]
network: perceptron
require:
  - stop.inseparable == 1
  - train.accuracy <= 0.75
