description: XCS learns to steer by any angle among twelve boxes, from raw ranges.
extends: avoid
robot:
  detectors: [{kind: ring, raw: true}, body]
  effectors: [steer]
controller: {kind: xcs, xcs: {preset: steering}}
seeds: 0..9
expect:
  - {metric: collisions, last: 5000, per: 1000, at_most: 4, over_seeds: median}
  - {metric: forward, last: 5000, per: 1000, at_least: 775, over_seeds: median}
  - {metric: cells, last: 5000, per: 1000, above: 15, over_seeds: median}
