description: The robot learns to keep out of lava, which it can feel only through a plug-in detector.
robot:
  start: [2.25, 2.25]
  detectors: [{kind: ring}, {kind: body}, {kind: heat}]
  reward: {kind: burns}
seeds: 0..4
expect:
  - {metric: reward, last: 5000, per: 1000, above: 700, over_seeds: median}
