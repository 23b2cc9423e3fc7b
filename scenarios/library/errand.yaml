description: A lamp by the door says which of two bays pays. The robot must remember it, for the bays lie past a gate.
steps: 600000
world:
  size: [3, 2]
  obstacles:
    - {kind: box, at: [1.4, 0.375], size: [0.4, 0.75]}
    - {kind: box, at: [1.4, 1.625], size: [0.4, 0.75]}
  regions:
    - {name: porch, at: [0.4, 1], radius: 0.25}
    - {name: left, at: [2.5, 1.6], radius: 0.3, goal: true}
    - {name: right, at: [2.5, 0.4], radius: 0.3, goal: true}
  time_limit: 200
robot:
  start: [0.4, 1, 0]
  detectors:
    - ring
    - {kind: cue, goals: [left, right], seen_from: porch}
    - {kind: beacon, target: left, range: 1.1}
    - {kind: beacon, target: right, range: 1.1}
  reward: {goal: 100, progress: 20, collision: -1, forward: 0, reversal: 0}
controller:
  holland: {memory: true}
slow: true
seeds: 0..19
expect:
  - {metric: success_rate, last: 120000, at_least: 0.9, over_seeds: median}
  # With no internal messages it can only guess.
  - metric: success_rate
    last: 120000
    against: {controller.kind: holland, controller.holland.memory: false}
    at_least: 1.7
    over_seeds: median
