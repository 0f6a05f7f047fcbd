# A network learns the torque that the motion needs from what a soft PD has to add.
title: Feedback-error learning on a one-link arm
sample_time: 0.05
duration: 120
score_from: 90
plant: {type: arm}
reference: 0.7*sin(t) + 0.3*sin(2.3*t)
actuator: {min: -60, max: 60}
sensor: {noise: 0.001}
controllers:
  pd: {type: pid, kp: 25, kd: 8}
  learner: {type: feedback_error, kp: 25, kd: 8}
  pid: {type: pid}
  from_pid: {type: feedback_error}
sweep:
  runs: 10
  require:
    - learner.q.rmse.max < 0.015
    - from_pid.q.rmse.max < 0.3 * pid.q.rmse.median
