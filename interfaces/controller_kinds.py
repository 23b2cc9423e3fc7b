"""The built-in kinds of controller. It imports nothing, so reading a scenario's keys needs no compiler."""

LEARNERS = ("holland", "xcs", "pittsburgh")
CONTROLS = ("random", "reflex", "fixed")
BUILT_IN = LEARNERS + CONTROLS
