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
  - {metric: success_rate, held_out: &unseen {repeats: 20, steps: 1000}, robot: holland, at_least: 0.8, over_seeds: median}
  - {metric: success_rate, held_out: *unseen, robot: reflex, at_least: 0.9, over_seeds: median}
