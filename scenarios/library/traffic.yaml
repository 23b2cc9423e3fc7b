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
seeds: 0..9
expect:
  - {metric: success_rate, held_out: &unseen {repeats: 20, steps: 1000}, at_least: 0.55, share_of_seeds: 0.7}
  - {metric: cells, held_out: *unseen, above: 70, share_of_seeds: 0.7}
