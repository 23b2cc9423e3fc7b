description: A robot starts in a dead end that points at its goal, and learns to turn back and go round.
extends: rooms
world:
  obstacles:
    - {kind: wall, from: [3.5, 2], to: [3.5, 4], thickness: 0.1}
    - {kind: wall, from: [2, 2], to: [3.5, 2], thickness: 0.1}
    - {kind: wall, from: [2, 4], to: [3.5, 4], thickness: 0.1}
  regions:
    - {name: home, at: [5, 3], radius: 0.25, goal: true}
robot: {start: [2.8, 3, 0]}
