extends: avoid
description: Halfway through, two sectors on the left go blind, and the robot learns to manage without them.
seeds: 0..19
events:
  - &upset {at: 10000, do: break_sensor, sectors: [left-side, left-front], reads: clear}
expect:
  - {metric: collisions, last: 5000, per: 1000, below: 4, over_seeds: median}
  - {metric: forward, last: 5000, per: 1000, above: 700, over_seeds: median}
  - {metric: cells, last: 5000, per: 1000, above: 35, over_seeds: median}
  # A copy that stops learning at the upset covers less ground.
  - metric: cells
    last: 5000
    against: {events: [*upset, {at: 10000, do: freeze}]}
    at_least: 1.1
    over_seeds: median
