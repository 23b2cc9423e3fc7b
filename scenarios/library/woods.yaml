description: The bucket brigade builds chains of rules that lead through a wood to food.
steps: 40000
world:
  kind: maze
  toroidal: true
  grid: |  # the shortest ways take 2.18 steps on average
    ......
    .OO.O.
    .OFO..
    ...O..
seeds: 0..19
expect:
  - {metric: steps_to_food, last: 5000, below: 2.6, over_seeds: median}
