description: Wheels, things, a level, a lamp and a goal each, in an arena that is drawn afresh.
steps: 3000
world:
  size: [4, 4]
  obstacles:
    - {kind: scatter, count: 3, size: [0.2, 0.4]}
    - {kind: scatter, count: 2, shape: circle, size: [0.2, 0.3], speed: 0.2}
  regions:
    - {name: east, at: [3.5, 2], radius: 0.3, goal: true}
    - {name: west, at: [0.5, 2], radius: 0.3, goal: true}
  things:
    - {label: depot, at: [2, 2], radius: 0.25}
    - {label: parcel, count: 3, carry_to: depot, moves: wander}
  levels: [{name: battery, lasts: 40, refill_at: depot}]
  renew: 700
  time_limit: 450
robot:
  effectors: [{kind: wheels, acceleration: [2, 400]}, gripper]
  detectors: [ring, {kind: clearance, angles: [30, 0, -30]}, body, load, level, {kind: beacon, target: errand}]
  reward: {progress: 1, towards: {errand: 5}}
controller: {holland: {max_rules: 128}}
robots:
  courier: {goal: east}
  guest:
    detectors: [ring, {kind: cue, goals: [east, west]}]
    controller: {holland: {memory: true}}
keep_best: {every: 1000, repeats: 2, steps: 100}
