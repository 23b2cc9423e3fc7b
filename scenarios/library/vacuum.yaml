description: A vacuum cleaner, paid only for floor that it has not yet covered, learns to sweep a room.
steps: 200000
world:
  size: [5, 4]
  obstacles: [{kind: scatter, count: 4, size: [0.4, 1.0]}]
  renew: true
  time_limit: 3000
robot:
  radius: 0.17
  speed: 0.3
  detectors: [{kind: ring, beams: 21, arc: 180, thresholds: [0.2, 0.06]}, body]
  effectors: [wheels]
  reward: {forward: 0, new_ground: 1}
slow: true
seeds: 0..9
expect:
  - {metric: coverage, held_out: 20, at_least: 0.45, over_seeds: median}
