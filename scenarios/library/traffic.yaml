description: A robot learns to keep clear of bouncing balls and a patrolling cart.
steps: 20000
world:
  size: [8, 8]
  obstacles:
    - {kind: circle, at: [2, 2], radius: 0.3, velocity: [0.12, 0.07]}
    - {kind: circle, at: [6, 3], radius: 0.25, velocity: [-0.06, 0.14]}
    - {kind: circle, at: [3, 6], radius: 0.35, velocity: [0.09, -0.09]}
    - {kind: box, at: [5, 5], size: [0.5, 0.5], angle: 45, velocity: [-0.1, -0.04]}
    - {kind: box, name: cart, at: [1, 4], size: [0.7, 0.4], waypoints: [[7, 4]], speed: 0.15}
    - {kind: scatter, count: 6}
seeds: 0..19
expect:
  - {metric: collisions, last: 5000, per: 1000, below: 12, over_seeds: median}
  - {metric: forward, last: 5000, per: 1000, above: 700, over_seeds: median}
  - {metric: cells, last: 5000, per: 1000, above: 50, share_of_seeds: 0.8}
