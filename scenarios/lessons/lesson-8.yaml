extends: errand
name: 8. A robot that remembers
description: A lamp by the door says which bay pays. The robot learns to keep that as an internal message until it is through the gate.
expect: []
tour:
  - at: 1
    show: bus
    note: The cue detector sees the lamp only from the porch. Beside commands, the rules can post a copy of a detector's message, and one such is kept for the next step.
  - at: 20000
    note: Early on, it finds a bay now and then, but cannot tell which one pays.
  - at: 580000
    show: bus
    note: Much later. Press Down to follow one trip. The purple message on the list is the memory, and rules bid to keep it there after the lamp is out of sight.
  - at: 580000
    until: turn
    note: Press Down until it is past the gate, and look for "memory" among the reasons. Click the memory's chip to see what it would do if it forgot.
