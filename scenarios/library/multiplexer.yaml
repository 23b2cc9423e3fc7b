description: XCS learns the 6-multiplexer, in which two address bits choose the data bit that is the answer.
steps: 10000  # half of them are learning problems
world: {kind: multiplexer}  # the learners' defaults follow `bits`; 20 bits take about 80,000 steps
controller: {kind: xcs}
seeds: 0..19
expect:
  - {metric: accuracy, last: 2000, above: 0.99, share_of_seeds: 0.9}
