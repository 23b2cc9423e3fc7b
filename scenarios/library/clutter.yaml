description: A Jackal learns to cross a field of posts, in a new one each episode, and touch none.
steps: 1000000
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
  start: [2.25, 1, 90]
  heading_noise: 0.2
  detectors:
    - {kind: clearance, thresholds: [1.8, 0.9, 0.4, 0.15]}
    - {kind: beacon, bearings: [10, 35, 70, 110]}
    - body
  effectors:
    - kind: wheels
      commands:
        fast: [2, 0]
        fast left: [1.6, 70]
        fast right: [1.6, -70]
        slow: [0.8, 0]
        slow left: [0.8, 115]
        slow right: [0.8, -115]
        turn left: [0, 150]
        turn right: [0, -150]
      acceleration: [20, 1432]
  reward: {progress: 1, goal: 2, collision: -1.5, forward: 0, reversal: 0}
controller:
  holland: {exploration_steps: 100000}
seeds: 0..4
slow: true
expect:
  - {metric: success_rate, held_out: 100, at_least: 0.85, over_seeds: median}
