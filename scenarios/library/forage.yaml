description: A robot learns to head for the food that it can see, and still to avoid the boxes.
steps: 20000
world:
  size: [6, 6]
  obstacles:
    - {kind: scatter, count: 8}
  food: 5
  line_of_sight: true
robot:
  detectors: [ring, body, beacon]
  reward: {approach: 200}  # 10 for a step straight at the food, and -10 for one straight away
seeds: 0..19
expect:
  - {metric: food, last: 10000, against: reflex, at_least: 3, over_seeds: median}
  - {metric: food, last: 10000, per: 1000, above: 8, over_seeds: median}
  - {metric: collisions, last: 5000, per: 1000, below: 4, share_of_seeds: 0.8}
