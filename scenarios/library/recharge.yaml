description: A robot learns to roam, and to dock before its battery is flat. It is paid for charge only on docking.
steps: 300000
world:
  size: [6, 6]
  obstacles:
    - {kind: scatter, count: 4}
  things:
    - {label: charger, at: [3, 3], radius: 0.25}
  levels:
    - {name: battery, lasts: 60, refill_at: charger}
robot:
  detectors: [ring, body, {kind: beacon, target: charger}, level]
  reward:
    turn: -1  # or circling on the charger would pay
    refill: {battery: 100}
slow: true
seeds: 0..19
expect:
  - {metric: "empty:battery", held_out: &unseen {repeats: 10, steps: 2000}, per: 10000, below: 1, over_seeds: median}
  - {metric: cells, held_out: *unseen, per: 1000, above: 50, over_seeds: median}
