name: 1. Matching
description: Four written rules read the robot's messages. A rule acts only when every 0 and 1 of its condition is met.
steps: 3000
world: {size: [3, 3], obstacles: [{kind: box, at: [2.2, 1.5], size: [0.5, 0.5]}]}
robot: {start: [0.6, 1.5, 0], detectors: [ring]}
controller: {rules: matching.rules, freeze: true}
tour:
  - at: 1
    show: bus
    phase: detect
    bits: true
    note: "The ring of range sensors posts one message: a tag on solid blue, then two bits for each of seven sectors. Nothing is near, so they are all 0."
  - at: 1
    show: bus
    phase: match
    bits: true
    note: "A rule's condition lies under the message. A # takes either bit, and an orange symbol is one that is not met. Only one rule has none."
  - at: 1
    until: turn
    show: bus
    phase: match
    bits: true
    note: The box has set some bits. The rule for going forward now fails on them, and another matches. Press Right to see it act.
  - at: 1
    until: turn
    note: The sector that decided it is gold. Click its bits on the right, and see which rule would win. Then press Space, and put a box in the robot's way with a right click.
