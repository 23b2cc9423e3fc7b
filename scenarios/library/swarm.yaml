description: Fifty robots learn one rule list together, in a fraction of the steps that one would need.
steps: 2000
world:
  size: [24, 24]
  obstacles: [{kind: scatter, count: 120}]
robot: {count: 50}
controller: {shared_rules: true}
slow: true
seeds: 0..9
expect:
  - {metric: forward, last: 500, per: 1000, at_least: 600, over_seeds: median}
