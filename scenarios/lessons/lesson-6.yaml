extends: textbook
name: 6. The textbook's robot
description: Twenty random rules learn exactly as the textbook has it. Then each of Animat's departures is switched on in turn.
expect: []
tour:
  - at: 1
    show: bus
    phase: bid
    bits: true
    note: Twenty random rules read one bit, which says whether the way ahead is blocked. The list has one place, and it is drawn in plain proportion to bid.
  - at: 1
    until: collision
    show: bus
    phase: pay
    bits: true
    note: The winner pays its bid, and takes the whole reward or fine. Every rule also pays a tax for living, so those that never earn fade away.
  - at: 300
    until: birth
    show: births
    phase: breed
    bits: true
    note: Parents are drawn from the whole list, by strength, and a child inherits strength from them.
  - at: 19000
    show: rules
    bits: true
    note: "It has learned. Press 3 to see all twenty rules. Often a single one does the job, by passing the blocked bit through a # into its command."
  - at: 19000
    note: Now beside it, the first departure. Rules that offer the same message pool their bids, and share the profit. By itself, that does not help this robot.
    versus:
      controller.holland.economy: pooled
      controller.holland.discount: 0.95
  - at: 19000
    note: The second as well. There is room on the list for every message, so places are no longer fought over.
    versus:
      controller.holland.places: 32
      controller.holland.economy: pooled
      controller.holland.discount: 0.95
  - at: 19000
    note: The third. The highest bid nearly always wins, and exploring fades with age. Over many seeds, these three alone leave this robot worse off.
    versus:
      controller.holland.sharpness: 55
      controller.holland.exploration: 0.5
      controller.holland.places: 32
      controller.holland.economy: pooled
      controller.holland.discount: 0.95
  - at: 19000
    note: The fourth. The list starts with general rules, and parents come from those just paid. With this, the others pay, and collisions all but end.
    versus:
      controller.holland.parents: matched
      controller.holland.initial_rules: 0
      controller.holland.breeding: 0.2
      controller.holland.crossover: 0.15
      controller.holland.mutation: 0
      controller.holland.sharpness: 55
      controller.holland.exploration: 0.5
      controller.holland.places: 32
      controller.holland.economy: pooled
      controller.holland.discount: 0.95
  - at: 19000
    note: The last two, a longer list and held exploration with credit that reaches further back, add little here. They are for robots with many bits, slow turns or rare rewards.
    versus:
      controller.holland.max_rules: 2048
      controller.holland.hold: 10
      controller.holland.trace: 0.7
      controller.holland.parents: matched
      controller.holland.initial_rules: 0
      controller.holland.breeding: 0.2
      controller.holland.crossover: 0.15
      controller.holland.mutation: 0
      controller.holland.sharpness: 55
      controller.holland.exploration: 0.5
      controller.holland.places: 32
      controller.holland.economy: pooled
      controller.holland.discount: 0.95
