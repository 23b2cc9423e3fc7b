extends: chain
name: 3. The bucket brigade
description: Only the last rule of a chain is rewarded. Each rule pays its bid to the one before, so credit works its way back.
expect: []
tour:
  - at: 3
    show: bus
    phase: bid
    bits: true
    note: These rules count the steps to a goal. Each reads the internal message, in purple, that the one before it posted, and posts the next.
  - at: 3
    show: bus
    phase: pay
    note: A winner pays its bid to the rule whose message it read. What it pays for a detector's message goes to nobody, as tax.
  - at: 7
    show: bus
    phase: pay
    note: The robot has reached the goal. Only the rules that are active now get the reward.
  - at: 70
    show: rules
    note: Ten trips later, click the heading "strength". Rule 7 has gained, and its higher bid has begun to feed rule 6. The start of the chain is still waiting.
  - at: 1399
    show: rules
    note: After 200 trips the whole chain is strong, though rules 1 to 6 were never rewarded. To type chains of your own, run `animat watch chain.rules`.
