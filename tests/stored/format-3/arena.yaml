description: Some of everything that has state.
steps: 3000
world:
  obstacles:
    - {kind: scatter, count: 6, size: [0.3, 0.6]}
    - {kind: circle, at: [4, 4], radius: 0.3, velocity: [-0.2, 0.1]}
    - {kind: box, at: [1, 5], size: [0.4, 0.2], waypoints: [[5, 5], [5, 1]], speed: 0.3}
    - {kind: wall, from: [3, 0], to: [3, 2], name: door}
  food: {count: 3}
robot:
  detectors: [{kind: ring, noise: 0.02, dropout: 0.01}, {kind: body}, {kind: beacon}]
robots:
  holland: {}
  xcs: {controller: {kind: xcs, xcs: {population: 200}}}
  random: {controller: {kind: random}}
events:
  - {at: 400, do: remove, name: door}
  - {every: 900, do: add, obstacle: {kind: scatter, count: 1, size: [0.2, 0.3]}}
  - {at: 1100, do: set, values: {robot.reward.turn: -0.1, controller.holland.mutation: 0.2}}
  - {at: 1200, do: break_sensor, sectors: left, robot: holland}
  - {at: 1300, do: swap_wheels, robot: xcs}
  - {at: 2500, do: freeze, robot: xcs}
  - {when: {metric: collisions, last: 50, above: 10, repeat: true}, do: place, robot: random}
