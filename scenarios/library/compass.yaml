description: Four written rules step away from obstacles to the left, to the right, above and below.
extends: avoid
steps: 10000
robot:
  detectors: [{kind: compass}]
  effectors: [{kind: compass}]
controller:
  rules: programs/compass.rules
  freeze: true
seeds: 0..19
expect:
  - {metric: collisions, below: 1}
  - {metric: forward, per: 1000, above: 990}
