description: A TurtleBot3 learns to roam a room with its lidar, on wheels that take time to speed up.
steps: 30000
world:
  size: [5, 5]
  obstacles:
    - {kind: scatter, count: 6, size: [0.3, 0.7], turned: true}
    - {kind: scatter, count: 4, size: [0.15, 0.3], shape: circle}
robot:
  model: turtlebot3
seeds: 0..9
expect:
  - {metric: success_rate, held_out: &unseen {repeats: 20, steps: 1000}, at_least: 0.45, share_of_seeds: 0.7}
  - {metric: cells, held_out: *unseen, above: 24, share_of_seeds: 0.7}
