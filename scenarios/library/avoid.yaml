description: A robot with no rules learns to drive among twelve boxes without hitting them.
steps: 20000
world:
  size: [6, 6]
  obstacles:
    - {kind: scatter, count: 12, size: [0.3, 0.8]}
seeds: 0..9
expect:
  - {metric: success_rate, held_out: &unseen {repeats: 20, steps: 1000}, at_least: 0.8, share_of_seeds: 0.7}
  - {metric: forward, held_out: *unseen, per: 1000, above: 700, share_of_seeds: 0.7}
  - {metric: cells, held_out: *unseen, above: 40, share_of_seeds: 0.7}
