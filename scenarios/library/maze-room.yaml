description: A robot learns to drive the corridors of a maze, read from a map file.
steps: 20000
world:
  map: {file: maps/maze-room.map, resolution: 0.25}
seeds: 0..9
expect:
  - {metric: success_rate, held_out: &unseen {repeats: 20, steps: 1000}, at_least: 0.7, share_of_seeds: 0.7}
  - {metric: cells, held_out: *unseen, above: 22, share_of_seeds: 0.7}
