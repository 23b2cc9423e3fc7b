description: XCS learns to drive among twelve boxes, by rehearsing the collisions that it has had.
extends: avoid
controller: {kind: xcs}
expect:
  - {metric: collisions, last: 5000, per: 1000, at_most: 4, share_of_seeds: 0.8}
  - {metric: forward, last: 5000, per: 1000, at_least: 775, over_seeds: median}
  - {metric: cells, last: 5000, per: 1000, above: 25, over_seeds: median}
