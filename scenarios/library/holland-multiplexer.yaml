description: Holland's system learns the 6-bit multiplexer from right and wrong answers.
steps: 20000
world: {kind: multiplexer, bits: 6}
seeds: 0..19
expect:
  - {metric: accuracy, last: 2000, above: 0.99, share_of_seeds: 0.9}
