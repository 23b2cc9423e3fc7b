"""What leaves the learner: the record of a cycle, and the population as a rule file."""
