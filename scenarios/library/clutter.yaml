description: A Jackal learns to cross a field of posts, in a new one each episode, and touch none.
steps: 500000
world:
  size: [4.5, 10]
  obstacles:
    - {kind: scatter, count: 22, shape: circle, size: [0.15, 0.6], area: [[0, 2.5], [4.5, 7]], name: posts}
  regions:
    - {name: finish, at: [2.25, 9.5], radius: 1, goal: true}
  renew: true
  end_on_collision: true
  time_limit: 300
robot:
  model: jackal
  axle: -0.04  # Its wheels skid, so it turns about a point ahead of its centre.
  start: [2.25, 1, 90]
  detectors:
    - {kind: foresight, thresholds: [1.8, 1, 0.5], hold: 0.7, margin: 0.03}
    - {kind: beacon, bearings: [10, 35, 70, 110]}
    - body
  effectors:
    - kind: wheels
      commands:
        fast: [1.15, 0]
        fast left: [1.05, 30]
        fast right: [1.05, -30]
        slow: [0.45, 0]
        slow left: [0.45, 45]
        slow right: [0.45, -45]
        turn left: [0, 70]
        turn right: [0, -70]
        # Backing straight out would only lead it into the same pocket again.
        back left: [-0.3, 45]
        back right: [-0.3, -45]
      acceleration: [20, 450]
  reward: {progress: 1, goal: 2, collision: -8, forward: 0, reversal: -0.5}
controller:
  holland: {allowance: 1, trace: 0.85, settle: true}
randomise:
  robot.latency: [0.05, 0.15]
  robot.grip: [0.38, 0.55]
  robot.turn_scale: [0.75, 1.15]
seeds: 0..4
slow: true
expect:
  - {metric: success_rate, held_out: 100, at_least: 0.6, over_seeds: median}
