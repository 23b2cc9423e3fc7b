name: 2. Bidding
description: When several rules match, they bid. A specific rule outbids a general one, so a default can have exceptions.
steps: 3000
world: {size: [3, 3], obstacles: [{kind: box, at: [2.2, 1.5], size: [0.5, 0.5]}]}
robot: {start: [0.6, 1.5, 0], detectors: [ring]}
controller: {rules: defaults.rules, freeze: true}
tour:
  - at: 1
    show: bus
    phase: bid
    note: In the open only the default matches, and its small bid is enough. A bid is a tenth of a rule's strength, times its specificity.
  - at: 1
    until: turn
    show: bus
    phase: bid
    note: "The default still matches, but so does an exception. It is no stronger, yet it bids more, because it has fewer #s. Rules for one command pool their bids."
  - at: 1
    until: turn
    show: map
    note: The map shows what the rules would do at each spot, facing east. Choose What if, drag the ghost, and turn it with the wheel.
  - at: 200
    show: rules
    note: Click rule 1, choose Edit, and add strength=300. Is the default now too strong? Press Space to see, and Z to take it back.
