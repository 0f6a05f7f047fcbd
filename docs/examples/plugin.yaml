title: A thermostat beside a PID
sample_time: 0.1
duration: 200
plant: {type: oven, params: {loss: 3}}
reference: 20
actuator: {min: 0, max: 100}
score_from: 100
controllers:
  thermostat: {type: thermostat, band: 2}
  pid: {type: pid}
require:
  - thermostat.T.max_error > 1
  - thermostat.T.max_error < 1.2
  - pid.T.max_error < 0.1
