description: Two robots, each with a goal at the far end of a corridor, learn to pass each other.
steps: 50000
world:
  size: [8, 1]
  regions:
    - {name: east, at: [7.6, 0.5], radius: 0.25, goal: true}
    - {name: west, at: [0.4, 0.5], radius: 0.25, goal: true}
  time_limit: 500
robot:
  detectors: [ring, body, beacon]
  reward: {progress: 20, collision: -10, forward: 0, reversal: 0}
robots:
  a: {start: [1.2, 0.5, 0], goal: east}
  b: {start: [6.8, 0.5, 180], goal: west}
seeds: 0..9
expect:
  - {metric: success_rate, last: 10000, at_least: 0.9, share_of_seeds: 0.8}
