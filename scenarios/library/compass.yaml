description: Four written rules step away from obstacles to the left, to the right, above and below.
extends: avoid
steps: 10000
robot:
  detectors: [{kind: compass}]
  effectors: [{kind: compass}]
controller:
  rules: programs/compass.rules
  freeze: true
seeds: 0
expect:
  - {metric: collisions, held_out: &unseen {repeats: 20, steps: 5000}, below: 1}
  - {metric: forward, held_out: *unseen, per: 1000, above: 990}
