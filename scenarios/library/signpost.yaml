description: A sign halfway along a passage says which bay pays. The robot must note it in passing, and hold on to it.
steps: 600000
world:
  size: [4, 2]
  obstacles:
    - {kind: box, at: [1.3, 0.325], size: [2.6, 0.65]}
    - {kind: box, at: [1.3, 1.675], size: [2.6, 0.65]}
  regions:
    - {name: sign, at: [1.3, 1], radius: 0.35}
    - {name: left, at: [3.5, 1.6], radius: 0.3, goal: true}
    - {name: right, at: [3.5, 0.4], radius: 0.3, goal: true}
  time_limit: 250
robot:
  start: [0.3, 1, 0]
  detectors:
    - ring
    - {kind: cue, goals: [left, right], seen_from: sign}
    - {kind: beacon, target: left, range: 1.1}
    - {kind: beacon, target: right, range: 1.1}
  reward: {goal: 100, progress: 20, collision: -1, forward: 0, reversal: 0}
controller:
  holland: {memory: true}
slow: true
seeds: 0..19
expect:
  - {metric: success_rate, held_out: 100, at_least: 0.9, share_of_seeds: 0.8}
