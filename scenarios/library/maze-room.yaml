description: A robot learns to drive the corridors of a maze, read from a map file.
steps: 20000
world:
  map: {file: maps/maze-room.map, resolution: 0.25}
seeds: 0..19
expect:
  - {metric: collisions, last: 5000, per: 1000, below: 4, share_of_seeds: 0.8}
  - {metric: forward, last: 5000, per: 1000, above: 650, share_of_seeds: 0.8}
  - {metric: cells, last: 5000, per: 1000, above: 24, over_seeds: median}
