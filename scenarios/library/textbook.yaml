description: Twenty random rules learn to avoid boxes with Holland's system exactly as the textbook has it.
steps: 20000
world:
  size: [6, 6]
  obstacles:
    - {kind: scatter, count: 12, size: [0.3, 0.8]}
robot:
  # Blind breeding can only search short rules, so one bit says whether something is close ahead.
  detectors: [{kind: clearance, angles: [0], thresholds: [0.15]}]
  effectors: [{kind: wheels, commands: {forward: [1, 0], turn: [0, 700]}}]
  # A rule that is never paid cannot bid, so turning pays too.
  reward: {forward: 1, turn: 0.5, collision: -5, headway: false}
controller:
  holland:
    preset: textbook
    max_rules: 20
    places: 1  # every winner gets the whole reward, so a second place would pay a bystander
    life_tax: 0.06  # or rules that never match would fill the list
    wildcards: 0.5
    breeding: 0.015
    mutation: 0.1
seeds: 0..19
expect:
  - {metric: collisions, last: 5000, against: random, at_most: 0.2, share_of_seeds: 0.6}
  - {metric: cells, last: 5000, against: random, at_least: 1, share_of_seeds: 0.6}
