description: XCS learns the shortest way to food from every cell of a maze, seeing only its neighbours.
steps: 40000
world:
  kind: maze
  grid: |
    OOOOOOOOO
    O.O.O.OFO
    O..O..O.O
    O.OOOO..O
    O.OO..O.O
    O..O....O
    OOOOOOOOO
controller: {kind: xcs}
seeds: 0..9
expect:
  - {metric: steps_to_food, last: 10000, below: 5.25, share_of_seeds: 0.8}  # the optimum is 4.76
