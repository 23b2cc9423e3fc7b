extends: avoid
name: 4. Exploring
description: A robot with no rules tries commands at random. It explores less as it ages, and its rules take over.
expect: []
tour:
  - at: 1
    show: bus
    note: It starts with no rules. Covering makes one for each command, which matches anything and has no strength yet.
  - at: 100
    until: collision
    note: A collision. Read the reason above the bids. Early on, most are caused by a random draw and not by a rule, and those are violet on the timeline.
  - at: 1000
    show: map
    note: The map shows what the rules would do at each spot, facing east. Press Space, and watch it change as they learn.
  - at: 18000
    until: turn
    show: map
    note: Exploring has all but stopped, and the map is green in the open. The robot now turns because something is near, which stops the rules for going forward from matching.
