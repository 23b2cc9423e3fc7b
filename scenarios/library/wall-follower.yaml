description: Seven written rules, with their state in internal messages, keep a wall on the right.
extends: avoid
steps: 10000
controller:
  rules: programs/wall-follower.rules
  freeze: true
seeds: 0
expect:
  - {metric: collisions, held_out: &unseen {repeats: 20, steps: 5000}, below: 1}
  - {metric: forward, held_out: *unseen, per: 1000, above: 600}
