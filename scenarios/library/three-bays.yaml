description: A wheeled robot is told at its dock which of three bays to go to, and must cross a hall with that in mind.
steps: 600000
world:
  size: [3, 3]
  obstacles:
    - {kind: box, at: [0.7, 0.6], size: [1.4, 1.2]}
    - {kind: box, at: [0.7, 2.4], size: [1.4, 1.2]}
  regions:
    - {name: dock, at: [0.3, 1.5], radius: 0.2}
    - {name: north, at: [1.9, 2.5], radius: 0.25, goal: true}
    - {name: east, at: [2.7, 1.5], radius: 0.25, goal: true}
    - {name: south, at: [1.9, 0.5], radius: 0.25, goal: true}
  time_limit: 200
robot:
  start: [0.3, 1.5, 0]
  detectors:
    - {kind: cue, goals: [north, east, south], seen_from: dock}
    - {kind: beacon, target: north, range: 1.3}
    - {kind: beacon, target: east, range: 1.3}
    - {kind: beacon, target: south, range: 1.3}
    - {kind: ring, angles: [45, 0, -45]}
  effectors: [wheels]
  reward: {goal: 100, progress: 20, collision: -1, forward: 0, reversal: 0}
controller:
  holland: {memory: true}
slow: true
seeds: 0..19
expect:
  - {metric: success_rate, held_out: 100, at_least: 0.9, over_seeds: median}
