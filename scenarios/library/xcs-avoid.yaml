description: XCS learns to drive among twelve boxes, by rehearsing the collisions that it has had.
extends: avoid
controller: {kind: xcs}
slow: true
seeds: 0..19
expect:
  - {metric: success_rate, held_out: &unseen {repeats: 20, steps: 1000}, at_least: 0.25, over_seeds: median}
  - {metric: cells, held_out: *unseen, above: 25, over_seeds: median}
