description: The PID controller of pid.py laps a room at a steady gap from the wall, whatever its latency.
steps: 3000
world:
  regions: [{name: middle, at: [3, 3], size: [4.6, 4.6]}, {name: lap, at: [3, 5.6], radius: 0.3}]
robot:
  start: [1, 0.5, 0]
  detectors: [{kind: ring, beams: 31, arc: 225, sectors: 5, raw: true}]
  effectors: [wheels]
controller: {kind: pid}
randomise:
  robot.latency: [0, 0.1]
seeds: 0..4
expect:
  - {metric: collisions, at_most: 0}
  - {metric: least_gap, at_least: 0.15}
  - {metric: "entered:middle", at_most: 0}
  - {metric: "entered:lap", at_least: 3}
