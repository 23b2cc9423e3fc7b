description: Halfway through, the door between two rooms shuts, and the robot carries on in the one it is in.
steps: 20000
world:
  size: [9, 5]
  obstacles:
    - {kind: wall, from: [4.5, 0], to: [4.5, 1.7], thickness: 0.1}
    - {kind: wall, from: [4.5, 3.3], to: [4.5, 5], thickness: 0.1}
    - {kind: scatter, count: 10, turned: true}
  regions:
    - {name: doorway, at: [4.5, 2.5], size: [0.1, 1.6]}
events:
  - at: 10000
    do: add
    obstacle: {kind: box, name: door, at: [4.5, 2.5], size: [0.1, 1.6]}
seeds: 0..19
expect:
  - {metric: "entered:doorway", to: 10000, above: 0, over_seeds: median}
  - {metric: "entered:doorway", from: 10000, at_most: 0}
  - {metric: collisions, last: 5000, per: 1000, below: 2, over_seeds: median}
  - {metric: forward, last: 5000, per: 1000, above: 750, over_seeds: median}
  - {metric: cells, last: 5000, per: 1000, above: 30, over_seeds: median}
