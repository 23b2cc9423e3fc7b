description: An e-puck learns to roam a one-metre table with its eight infrared sensors.
steps: 30000
world:
  size: [1, 1]
  obstacles:
    - {kind: scatter, count: 4, size: [0.06, 0.15], turned: true}
robot:
  model: e-puck
seeds: 0..19
expect:
  - {metric: collisions, last: 5000, per: 1000, at_most: 0.5, over_seeds: median}
  - {metric: distance, last: 5000, against: reflex, at_least: 0.85, over_seeds: median}
  - {metric: cells, last: 5000, against: reflex, at_least: 0.85, over_seeds: median}
