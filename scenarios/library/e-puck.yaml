description: An e-puck learns to roam a one-metre table with its eight infrared sensors.
steps: 30000
world:
  size: [1, 1]
  obstacles:
    - {kind: scatter, count: 4, size: [0.06, 0.15], turned: true}
robot:
  model: e-puck
seeds: 0..9
expect:
  - {metric: success_rate, held_out: &unseen {repeats: 20, steps: 1000}, at_least: 0.7, share_of_seeds: 0.7}
  - {metric: cells, held_out: *unseen, above: 30, share_of_seeds: 0.7}
