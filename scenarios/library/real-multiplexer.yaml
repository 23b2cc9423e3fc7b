description: XCS learns the 6-multiplexer from reals, and its interval conditions find the threshold of 0.5.
steps: 40000
world: {kind: multiplexer, real: true}
controller: {kind: xcs}
seeds: 0..9
expect:
  - {metric: accuracy, last: 4000, at_least: 0.97, share_of_seeds: 0.9}
