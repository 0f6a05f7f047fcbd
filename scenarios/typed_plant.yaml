# An exothermic stirred tank (Henson and Seborg 1997), held on its unstable middle steady state.
# Time is in minutes. The plant and one of the laws are typed, so nothing is compiled.
title: A reactor held where it would run away
sample_time: 0.01
duration: 12
plant:
  type: equations
  params: {feed_T: 350, k0: 7.2e10, E: 8750, heating: 5e4/239, cooling: 5e4/23900}
  inputs: [Tc]
  equations: |
    reaction = k0*exp(-E/T)*Ca
    Ca' = 1 - Ca - reaction
    T' = feed_T - T + heating*reaction + cooling*(Tc - T)
  outputs: [T]
  operating_point: {T: 350}
  units: {T: K, Tc: K, Ca: mol/L}
reference: {type: steps, levels: [352, 348], hold: 4}
actuator: {min: 250, max: 350, rate: 600, delay: 0.005}
sensor: {noise: {T: 0.02}}
disturbance:
  feed_T: {type: step, at: 6, to: 5}
limits: {T: [320, 380]}
controllers:
  pid: {type: pid, kp: 15, ki: 160, kd: 0.1}
  lqr: {type: lqr, q: {T: 1, Ca: 0}, r: 0.005}
  # Cancels the reaction's heat, and estimates what is left with an integral.
  linearising:
    type: equations
    params: {speed: 20}
    equations: |
      heat = 5e4/239*7.2e10*exp(-8750/T)*Ca
      Tc = T + (speed*(T_ref - T) - (350 - T) - heat - rest)/(5e4/23900)
      rest' = if(abs(T_ref - T) < 0.5, speed^2/4*(T - T_ref), 0)
require:
  - pid.ok and lqr.ok
  - linearising.T.iae < pid.T.iae
sweep:
  grid:
    plant.params.cooling: {from: 1.9, to: 2.3, count: 16}
  runs: 4
  require:
    - pid.failed == 0 and linearising.failed == 0
