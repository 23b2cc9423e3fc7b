description: Wilson's frog learns a real action, the length of the jump that catches a fly.
steps: 60000
world: {kind: frog}
controller: {kind: xcs}
seeds: 0..9
slow: true
expect:
  - {metric: action_error, last: 4000, at_most: 0.02, share_of_seeds: 0.9}
