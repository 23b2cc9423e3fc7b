description: XCS learns to steer by any angle among twelve boxes, from raw ranges.
extends: avoid
robot:
  detectors: [{kind: ring, raw: true}, body]
  effectors: [steer]
controller: {kind: xcs, xcs: {preset: steering}}
seeds: 0..4
expect:
  - {metric: contacts, held_out: &unseen {repeats: 20, steps: 1000}, per: 1000, at_most: 5.5, over_seeds: median}
  - {metric: cells, held_out: *unseen, above: 22, over_seeds: median}
