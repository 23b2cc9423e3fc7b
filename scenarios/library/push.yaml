description: A robot with a flat front learns to get behind a puck and push it into a bay.
steps: 500000
world:
  size: [4, 4]
  things: [{label: puck, pushable: true, radius: 0.06, carry_to: bay}]
  regions: [{name: bay, at: [2, 2], radius: 0.4}]
  renew: true
  time_limit: 500
robot:
  size: [0.2, 0.24]
  detectors:
    - {kind: ring, thresholds: [0.25]}
    - {kind: beacon, target: puck, bearings: [15, 45, 90, 135], distances: [0.6, 0.25]}
    - {kind: beacon, target: bay, bearings: [15, 45, 90, 135]}
    - body
  reward: {forward: 0, collision: -10, reversal: -1, towards: {puck: 10}, push: 100}
slow: true
seeds: 0..9
expect:
  - {metric: success_rate, held_out: 20, at_least: 0.8, over_seeds: median}
