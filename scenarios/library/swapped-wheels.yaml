extends: avoid
description: Halfway through, left and right are swapped, and the robot learns to steer the other way.
robot:
  # A robot that turns on the spot escapes either way round, so the swap would not trouble it. This one veers.
  effectors: [{kind: steer, turn: 110, choices: 1}]
seeds: 0..19
events:
  - &upset {at: 10000, do: swap_wheels}
expect:
  - {metric: collisions, last: 5000, per: 1000, below: 6, over_seeds: median}
  - {metric: forward, last: 5000, per: 1000, above: 900, over_seeds: median}
  - {metric: cells, last: 5000, per: 1000, above: 40, over_seeds: median}
  # A copy that stops learning at the upset collides at least five times as often.
  - metric: collisions
    last: 5000
    against: {events: [*upset, {at: 10000, do: freeze}]}
    at_most: 0.2
    over_seeds: median
