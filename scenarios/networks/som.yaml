title: A self-organising map unfolds over half a ring
data:
  grid: {radius: {from: 1, to: 2, count: 12}, angle: {from: 0, to: pi, count: 50}}
  equations: |
    x = radius * cos(angle)
    y = radius * sin(angle)
inputs: [x, y]
network: {type: som, grid: [4, 14]}
epochs: 100
require:
  - train.rmse < 0.15 # the distance to the nearest unit, in scaled units
