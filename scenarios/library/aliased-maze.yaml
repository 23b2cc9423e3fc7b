description: Some cells look alike and need opposite moves, so rules learn to remember where they came from.
steps: 100000
world:
  kind: maze
  grid: |  # knowing where it is, an animat would take 2.82 steps on average
    ......
    .O.O.O
    .OFO.O
controller:
  holland: {memory: true}
slow: true
seeds: 0..9
expect:
  - {metric: steps_to_food, last: 5000, below: 4.5, share_of_seeds: 0.7}
  - metric: steps_to_food
    last: 5000
    against: {controller.kind: holland, controller.holland.memory: false}
    at_most: 0.85
    over_seeds: median
