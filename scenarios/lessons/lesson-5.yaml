extends: avoid
name: 5. The genetic algorithm
description: New rules are bred from those that have just been paid, by crossover and mutation. Those that earn nothing die.
controller: {holland: {crossover: 0.8}}
expect: []
tour:
  - at: 20
    until: birth
    show: births
    phase: breed
    note: "The first children come from rules that are nearly all #. A mutation, in orange, makes a child ask for one more bit, so it bids only in some situations."
  - at: 3000
    until: birth
    show: births
    phase: breed
    note: With two parents, the child takes what is left of the gold line from one, and the rest from the other. What it did not take is faded. "To the next birth" shows more.
  - at: 15000
    show: rules
    note: Hundreds of rules now descend from the first three. Click "Condensed" for a short list that makes nearly the same choices.
  - at: 15000
    show: settings
    note: Scroll down to "breeding", slide it to 0, and press R to start again without the genetic algorithm. Can three rules that match anything learn to avoid a box?
