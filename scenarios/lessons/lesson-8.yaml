extends: errand
name: 8. A robot that remembers
description: A lamp by the door says which bay pays. The robot learns to keep that as an internal message until it is through the gate.
expect: []
tour:
  - at: 1
    show: bus
    note: The cue detector sees the lamp only from the porch. Beside commands, the rules can post a copy of a detector's message, and one such is kept for the next step.
  - at: 20000
    note: Early on it mostly wanders, and remembers whatever it happens to. Its success rate is near 0.
  - at: 580000
    show: bus
    note: Much later. Press Down to follow one trip. The purple message on the list is the memory, and rules bid to keep it. It need not be a copy of the lamp, so long as the two lamps lead to different ones.
  - at: 580000
    until: turn
    note: Step with Down as it goes through the gate, and click "memory" under the bids to see what it would do if it forgot.
