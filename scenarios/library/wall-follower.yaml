description: Seven written rules, with their state in internal messages, keep a wall on the right.
extends: avoid
steps: 10000
controller:
  rules: programs/wall-follower.rules
  freeze: true
seeds: 0..19
expect:
  - {metric: collisions, below: 1}
  - {metric: forward, per: 1000, above: 600}
