description: A car and a rectangle, with latency, sonars, tape, pucks, coverage and goals in order.
steps: 3000
world:
  size: [5, 4]
  obstacles: [{kind: scatter, count: 3, size: [0.2, 0.4]}]
  regions:
    - {name: east, at: [4.5, 2], radius: 0.3}
    - {name: west, at: [0.5, 2], radius: 0.3}
  things: [{label: puck, count: 2, pushable: true, radius: 0.06, carry_to: east}]
  floor: [{label: tape, path: [[1, 1], [4, 1], [4, 3]], width: 0.05, shake: 0.1}]
  renew: 700
robot:
  size: [0.3, 0.2]
  axle: 0.05
  grip: 0.5
  reward: {new_ground: 1}
controller: {holland: {max_rules: 64}}
robots:
  car:
    goal: [east, west]
    detectors: [foresight, {kind: floor, at: [[0.1, 0]]}, beacon]
    effectors: [{kind: ackermann, wheelbase: 0.2, steering_rate: 200}]
  box:
    detectors: [{kind: sonar, angles: [30, -30]}, {kind: bumper, angles: [45, -45]}]
    effectors: [wheels]
randomise:
  robot.latency: [0, 0.25]
