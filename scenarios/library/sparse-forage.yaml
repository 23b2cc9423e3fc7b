description: Paid only for eating and fined only for collisions, a robot learns to find food among the boxes.
extends: forage
steps: 200000
robot:
  reward: {food: 100, collision: -100, forward: 0, reversal: 0, approach: 0}
seeds: 0..9
expect:
  - {metric: food, held_out: &unseen {repeats: 20, steps: 1000}, per: 1000, above: 18, over_seeds: median}
  - {metric: contacts, held_out: *unseen, per: 1000, below: 2, over_seeds: median}
