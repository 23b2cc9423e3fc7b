description: Rules learn to carry a cue down a corridor in an internal message, and to turn as it said.
steps: 40000
world: {kind: corridor, delay: 6}
controller:
  holland: {memory: true}
seeds: 0..19
expect:
  - {metric: accuracy, last: 8000, above: 0.95, share_of_seeds: 0.9}
  # With no internal messages it can only guess.
  - metric: accuracy
    last: 8000
    against: {controller.kind: holland, controller.holland.memory: false}
    at_least: 1.7
    over_seeds: median
