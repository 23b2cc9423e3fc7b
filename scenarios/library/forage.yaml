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
seeds: 0..9
expect:
  - {metric: success_rate, held_out: &unseen {repeats: 20, steps: 1000}, at_least: 0.65, share_of_seeds: 0.7}
  - {metric: food, held_out: *unseen, per: 1000, above: 12, share_of_seeds: 0.7}
