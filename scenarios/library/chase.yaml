description: A robot learns to follow a wandering light and to flee a predator, after Dorigo and Colombetti.
steps: 200000
world:
  size: [6, 6]
  things:
    - {label: light, moves: wander, speed: 0.2, near: 1}
    - {label: predator, moves: chase, speed: 0.15, near: 0.4}
robot:
  detectors:
    - ring
    - body
    - {kind: beacon, target: light, sectors: 5, distances: [1]}
    - {kind: beacon, target: predator, sectors: 5, range: 1.2, distances: [0.6]}
  reward:
    forward: 0
    near: {light: 2, predator: -5}
    towards: {light: 20}
slow: true
seeds: 0..19
expect:
  - {metric: "near:light", held_out: &unseen {repeats: 10, steps: 2000}, per: 1000, above: 700, over_seeds: median}
  - {metric: "near:predator", held_out: *unseen, per: 1000, below: 200, over_seeds: median}
