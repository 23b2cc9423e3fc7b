description: A robot with three floor sensors learns to follow tape, on a new track in each episode.
steps: 100000
world:
  size: [4, 3]
  floor:
    - path: [[1, 0.5], [2, 0.5], [3.3, 0.7], [3.3, 2.3], [2.3, 2.3], [1.8, 1.5], [1.2, 2.3], [0.5, 1.5]]
      closed: true
      rounded: true
      shake: 0.25
      width: 0.03
      lost: 0.15
  renew: true
  time_limit: 1000
robot:
  radius: 0.06
  start: [1.5, 0.5, 0]
  detectors: [{kind: floor, at: [[0.05, 0.025], [0.05, 0], [0.05, -0.025]]}, body]
  effectors: [{kind: wheels, commands: {forward: [0.2, 0], left: [0.1, 90], right: [0.1, -90]}}]
slow: true
seeds: 0..9
expect:
  - {metric: distance, held_out: 20, per: 1000, at_least: 15, over_seeds: median}
