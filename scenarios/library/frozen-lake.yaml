description: XCS learns to cross Gymnasium's FrozenLake, without slipping. It needs the extra `gym`.
steps: 20000
world: {kind: gymnasium, id: FrozenLake-v1, options: {is_slippery: false}}
controller: {kind: xcs}
seeds: 0..9
slow: true
expect:
  - {metric: success_rate, last: 2000, at_least: 1}
