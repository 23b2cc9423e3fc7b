extends: avoid
description: Halfway through, two sectors on the left go blind, and the robot learns to manage without them.
seeds: 0..19
events:
  - {at: 10000, do: break_sensor, sectors: [left-side, left-front], reads: clear}
expect:
  - {metric: collisions, last: 5000, per: 1000, below: 4, over_seeds: median}
  - {metric: forward, last: 5000, per: 1000, above: 650, over_seeds: median}
  - {metric: cells, last: 5000, per: 1000, above: 22, over_seeds: median}
