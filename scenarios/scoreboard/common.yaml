# What the scoreboard's plants share. Each follows twenty steps, with noise of 0.2% of a step. Its
# gain changes during the tenth, and the last ten are scored.
controllers:
  c: pid
sweep:
  grid:
    events.0.gain: [1, 3, 1/3]
  runs: 10
