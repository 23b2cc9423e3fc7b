description: XCS learns the 6-multiplexer, in which two address bits choose the data bit that is the answer.
steps: 100000  # half are learning problems; 6 bits need under 10,000, and 20 bits about 60,000
world: {kind: multiplexer}  # XCS's preset follows `bits`
controller: {kind: xcs}
seeds: 0..19
expect:
  - {metric: accuracy, last: 2000, above: 0.99, share_of_seeds: 0.9}
