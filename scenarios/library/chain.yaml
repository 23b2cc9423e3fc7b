description: Written rules count the steps to a goal, and the textbook's brigade passes its reward back along their chain.
steps: 1400
world:
  size: [1, 0.6]
  regions:
    - {name: doorway, at: [0.6, 0.37], radius: 0.03, goal: true}
robot:
  start: [0.3, 0.3, 0]
  detectors: [{kind: compass}]
  effectors: [{kind: compass}]
  reward: {goal: 10, forward: 0, reversal: 0}
controller:
  rules: programs/chain.rules
  holland: {preset: textbook, breeding: 0}
seeds: 0..2
expect:
  - {metric: steps_to_goal, at_most: 7}
