extends: multiplexer
name: 7. XCS
description: XCS breeds the rules whose predictions are accurate, not those that earn most. It learns a six-bit puzzle.
steps: 20000
expect: []
tour:
  - at: 1
    show: bus
    phase: match
    bits: true
    note: "The first two bits say which of the other four is the answer. No rule matched, so covering has made one for each answer, from the message with some bits turned to #."
  - at: 601
    show: bus
    phase: bid
    bits: true
    note: Each answer's prediction is the mean of its rules' predictions, weighted by their fitness. Every other problem is answered at random, in order to learn.
  - at: 601
    show: bus
    phase: pay
    bits: true
    note: The rules that gave the answer move their predictions towards the payoff. A rule that is often surprised has a high error, and so a low fitness.
  - at: 601
    until: birth
    show: births
    phase: breed
    bits: true
    note: Parents come from the rules that have just acted together, and are chosen by fitness.
  - at: 19999
    show: rules
    bits: true
    note: Press 3, and click the heading "numerosity". The leaders ask for the address and one more bit. Half of them predict −1, for a rule that is always wrong is accurate too.
