description: The goal is in the next room. Paid for progress along the shortest free path, a robot finds the door.
steps: 100000
world:
  obstacles:
    - {kind: wall, from: [3, 0], to: [3, 4.4], thickness: 0.1}
    - {kind: wall, from: [3, 5.3], to: [3, 6], thickness: 0.1}
  regions:
    - {name: home, at: [5, 1], radius: 0.25, goal: true}
  time_limit: 1000
robot:
  start: [1, 1, 0]
  detectors: [ring, body, {kind: beacon, bearings: [10, 35, 70, 110]}]
  reward: {progress: 20, collision: -10, forward: 0, reversal: 0}  # a step along the path earns 1
seeds: 0..9
expect:
  - {metric: success_rate, last: 20000, at_least: 0.95, share_of_seeds: 0.8}
  - {metric: path_efficiency, last: 20000, at_least: 0.7, over_seeds: median}
