# The adaptive critics as published: every trial starts at rest, only failure teaches, and training
# stops at the first trial that lasts 6000 steps. They get there in a few trials, but the sweep
# shows what that is worth from other starts. scenarios/trial.yaml has the defaults.
title: The published adaptive critics
sample_time: 0.02
duration: 10
plant: {type: cartpole}
actuator: {min: -10, max: 10}
limits: {x: [-2.4, 2.4], phi: [-pi/15, pi/15]}
controllers:
  ase_ace:
    type: ase_ace
    cuts:
      x: [-0.8, 0.8]
      v: [-0.5, 0.5]
      phi: [-pi/30, -pi/180, 0, pi/180, pi/30]
      w: [-50*pi/180, 50*pi/180]
    tilings: 1
    actor_rate: 1000
    critic_rate: 0.5
    actor_trace: 0.9
    critic_trace: 0.8
    discount: 0.95
    cost: 0
    starts: 0
    until: survival
    episode_time: 120
    episodes: 500
    steps: 1e7
  adhdp:
    type: adhdp
    critic: network
    scales: {x: 2.4, v: 1.5, phi: pi/15, w: 2*pi/3}
    discount: 0.95
    cost: 0
    starts: 0
    until: survival
    episode_time: 120
    episodes: 500
    steps: 1e7
sweep:
  grid:
    seed: {from: 1, to: 10, count: 10}
    plant.initial.x: {from: -0.5, to: 0.5, count: 5}
    plant.initial.phi: {from: -0.1, to: 0.1, count: 5}
  require:
    # Learning is chaotic, so the median of ten seeds moves with the CPU's rounding.
    - ase_ace.training_length.median < 130 and adhdp.training_length.median < 15
