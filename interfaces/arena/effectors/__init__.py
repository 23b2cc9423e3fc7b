"""The arena's effectors, one in each file. They only ask for a motion."""
