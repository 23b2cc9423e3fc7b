description: A robot learns to fetch parcels and carry them to a depot.
steps: 200000
world:
  size: [6, 6]
  obstacles:
    - {kind: scatter, count: 4}
  things:
    - {label: depot, at: [3, 3], radius: 0.25}
    - {label: parcel, carry_to: depot}
robot:
  detectors:
    - ring
    - body
    - load
    - {kind: beacon, target: parcel, bearings: [20, 90]}
    - {kind: beacon, target: depot, bearings: [20, 90]}
  reward:
    forward: 0
    towards: {errand: 300}  # for each metre gained on the parcel or, once it is carried, the depot
slow: true
seeds: 0..19
expect:
  - metric: loads
    held_out: {repeats: 20, steps: 1000}
    against: {controller: {kind: holland, rules: by-hand/deliver.rules, freeze: true}}
    at_least: 0.85
    over_seeds: median
