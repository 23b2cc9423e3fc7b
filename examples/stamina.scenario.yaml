description: The robot learns to rest before it collapses, which only its plug-ins know about.
robot:
  detectors: [ring, body, tired]
  reward: {kind: effort}
seeds: 0..4
expect:
  - {metric: collapses, last: 5000, below: 3, over_seeds: median}
  - {metric: forward, last: 5000, per: 1000, above: 500, over_seeds: median}
