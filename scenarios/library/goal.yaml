description: In each episode a robot starts somewhere new, and learns to find its way home among the boxes.
steps: 30000
world:
  size: [6, 6]
  obstacles:
    - {kind: box, at: [1.5, 1.7], size: [0.7, 0.5], angle: 20}
    - {kind: box, at: [4.6, 1.5], size: [0.5, 0.8]}
    - {kind: circle, at: [1.4, 4.4], radius: 0.35}
    - {kind: polygon, points: [[4, 4.8], [4.9, 4.1], [4.9, 4.9]]}
  regions:
    - {name: home, at: [3, 3], radius: 0.25, goal: true}
  line_of_sight: true
  time_limit: 500
robot:
  detectors: [ring, body, beacon]
  reward: {approach: 200}
seeds: 0..9
expect:
  - {metric: success_rate, held_out: 20, at_least: 0.9, share_of_seeds: 0.7}
