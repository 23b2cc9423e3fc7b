description: A robot learns to visit four corners in order, among boxes. Each lap is an episode.
steps: 200000
world:
  size: [6, 6]
  obstacles: [{kind: scatter, count: 6}]
  regions:
    - {name: a, at: [5, 1], radius: 0.3}
    - {name: b, at: [5, 5], radius: 0.3}
    - {name: c, at: [1, 5], radius: 0.3}
    - {name: d, at: [1, 1], radius: 0.3}
  renew: true
  time_limit: 1000
robot:
  start: [1, 1, 0]
  goal: [a, b, c, d]
  detectors: [ring, body, {kind: beacon, bearings: [20, 90]}]
  reward: {forward: 0, progress: 100}
slow: true
seeds: 0..9
expect:
  - {metric: success_rate, held_out: 20, at_least: 0.8, over_seeds: median}
