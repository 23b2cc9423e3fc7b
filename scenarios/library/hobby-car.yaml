description: A 30 by 20 cm car with three sonars and a bumper learns to roam.
steps: 100000
world:
  size: [6, 6]
  obstacles: [{kind: scatter, count: 8, size: [0.3, 0.8], turned: true}]
  renew: 1000
robot:
  size: [0.30, 0.20]
  speed: 0.3
  detectors:
    - {kind: sonar, angles: [45, 0, -45], cone: 30, thresholds: [0.5, 0.2], noise: 0.01}
    - {kind: bumper, angles: [45, -45]}
    - body
  effectors: [wheels]
slow: true
seeds: 0..9
expect:
  - {metric: success_rate, held_out: 20, at_least: 0.6, over_seeds: median}
