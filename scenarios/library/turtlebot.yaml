description: A TurtleBot3 learns to roam a room with its lidar, on wheels that take time to speed up.
steps: 30000
world:
  size: [5, 5]
  obstacles:
    - {kind: scatter, count: 6, size: [0.3, 0.7], turned: true}
    - {kind: scatter, count: 4, size: [0.15, 0.3], shape: circle}
robot:
  model: turtlebot3
seeds: 0..19
expect:
  - {metric: collisions, last: 5000, per: 1000, at_most: 0.5, over_seeds: median}
  - {metric: distance, last: 5000, against: reflex, at_least: 0.85, over_seeds: median}
  - {metric: cells, last: 5000, against: reflex, at_least: 0.85, over_seeds: median}
