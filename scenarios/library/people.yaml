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
seeds: 0..9
expect:
  - {metric: success_rate, held_out: &unseen {repeats: 20, steps: 1000}, at_least: 0.25, share_of_seeds: 0.7}
  - {metric: contacts, held_out: *unseen, per: 1000, at_most: 1.5, share_of_seeds: 0.7}
  - {metric: forward, held_out: *unseen, per: 1000, at_least: 700, share_of_seeds: 0.7}
