extends: common.yaml
title: Exothermic reactor
sample_time: 0.05
duration: 100
score_from: 50
plant: {type: cstr, operating_point: {T: 321}}
reference: {type: steps, levels: [326, 316], hold: 5}
actuator: {min: 250, max: 350}
sensor: {noise: {T: 0.02, Ca: 0.001}}
events: [{at: 45, gain: 1}]
