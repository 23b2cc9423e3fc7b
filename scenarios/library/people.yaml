description: A robot learns to get out of the way of people who walk along a corridor at twice its speed.
steps: 40000
world:
  size: [12, 3]
  obstacles:
    - {kind: circle, at: [1, 0.7], radius: 0.25, waypoints: [[11, 0.7]], speed: 1.0}
    - {kind: circle, at: [11, 1.5], radius: 0.25, waypoints: [[1, 1.5]], speed: 0.8}
    - {kind: circle, at: [3, 2.3], radius: 0.25, waypoints: [[11, 2.3]], speed: 1.2}
robot:
  detectors:
    - ring
    - kind: clearance  # seconds until it would meet someone, going each way
      sees: moving
      measure: time
      thresholds: [4, 2, 1]
      angles: [86, 52, 34, 17, 0, -17, -34, -52, -86]
      margin: 0.03
    - body
seeds: 0..19
expect:
  - {metric: collisions, last: 5000, per: 1000, at_most: 1, over_seeds: median}
  - {metric: forward, last: 5000, per: 1000, at_least: 700, over_seeds: median}
