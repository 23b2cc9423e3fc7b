"""The numbers of Holland's system that no key sets, each with what it buys."""

# Exploration

EXPLORING_SHARE = 1 / 4  # It halves after this share of the planned run, so a long run searches for longer.
LONGEST_EXPLORING = 200_000  # It halves by this step at the latest, so that an endless run settles too.
SETBACK = 0.8  # Below this share of its best pay a robot explores again, which gets it out of a poor habit.
RETRYING = 0.25  # If pay falls to nothing, this share of `exploration` comes back.
OFTEN_PAID = 0.1  # Setbacks count only once this share of steps has paid, since rare pay varies by chance.
FORGETTING = 0.00001  # This share of the best pay is forgotten in each step, in case the world has changed.

# The bucket brigade

AVERAGING = 0.001  # The rate of the running means that make the economy the same at any scale of reward.
HEAD_START = 0.5  # This share of the usual income is added to the stakes, so that a newborn rule can earn.
YOUNG_USES = 400  # A rule's rate halves after this many uses, so noise averages out and children learn fast.
GENERAL_PACE = 2.0  # A bid moves by this times specificity, up to 1, so one fine cannot ruin a general rule.
LEAST_STAKE = 1e-4  # A stake that has faded below this is dropped, so that most rules can be skipped.
SETTLED_RATE = 0.02  # With `settle`, this share of the rate is left at the end, for steady frozen rules.

# Memory

TRIAL_ODDS = 12  # Memory explores this many times as much as an effector, since most trials do no harm.
LONGEST_TRIAL = 200  # A message on trial is kept for up to this many steps, so that it lasts until needed.
MEMORY_TRACE = 0.9  # This is `trace` for memory. It is longer because forgetting shows its cost only later.
OVERWRITING_TAX = 0.02  # Replacing the message in memory costs this much more, so it is not done idly.

# Discovery

TOURNAMENT = 3  # A parent is the highest bidder of this many partners, so useful rules breed most.
WINDFALL = 3  # After a profit this many times the usual, a child specifies every bit, to catch rare rewards.
CANDIDATES = 16  # On a full list a child replaces the least of this many rules, which is quick to find.
YOUTH = 500  # A child cannot be replaced for this many steps, so that it has time to earn.
GRACE = 50  # A rule with no strength is removed after this many uses, which keeps the list short.
UNTAXED = 0.001  # The textbook's life tax spares strengths below this, so that they stay readable.
