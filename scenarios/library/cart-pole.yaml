description: XCS learns to balance Gymnasium's CartPole with interval conditions. It needs the extra `gym`.
steps: 200000
world:
  kind: gymnasium
  id: CartPole-v1
  real: true
  bounds: [[-4.8, 4.8], [-6, 6], [-0.15, 0.15], [-1.5, 1.5]]  # a narrow range gives fine intervals
controller: {kind: xcs}
seeds: 0..9
slow: true
expect:
  - {metric: return, last: 50000, at_least: 400, over_seeds: median}
