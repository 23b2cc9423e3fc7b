description: A robot with no rules learns to drive among twelve boxes without hitting them.
steps: 20000
world:
  size: [6, 6]
  obstacles:
    - {kind: scatter, count: 12, size: [0.3, 0.8]}
seeds: 0..19
expect:
  - {metric: collisions, last: 5000, per: 1000, below: 4, share_of_seeds: 0.8}
  - {metric: forward, last: 5000, per: 1000, above: 650, share_of_seeds: 0.8}
  - {metric: cells, last: 5000, per: 1000, above: 25, share_of_seeds: 0.8}
