description: Evolution breeds a list of at most 16 rules, which then drives in a room that it has never met.
extends: avoid
slow: true
steps: 5000
controller: {kind: pittsburgh}
seeds: 0..4
expect:
  - {metric: collisions, per: 1000, below: 1, share_of_seeds: 0.8}
  - {metric: forward, per: 1000, above: 800, share_of_seeds: 0.8}
  - {metric: cells, per: 1000, above: 55, share_of_seeds: 0.6}
