description: Holland's system, XCS, the reflex and a random walker share one room, and block each other.
steps: 20000
world:
  size: [8, 8]
  obstacles:
    - {kind: scatter, count: 16}
robots:
  holland: {}  # the scenario's own controller, which is Holland's unless you set another
  xcs: {controller: {kind: xcs}}
  reflex: {controller: {kind: reflex}}
  random: {controller: {kind: random}}
seeds: 0..4
expect:
  - {robot: holland, metric: collisions, last: 5000, per: 1000, below: 5, over_seeds: median}
  - {robot: holland, metric: forward, last: 5000, per: 1000, above: 700, over_seeds: median}
  - {robot: holland, metric: cells, last: 5000, per: 1000, above: 35, over_seeds: median}
  - {robot: reflex, metric: forward, last: 5000, per: 1000, above: 850, over_seeds: median}
