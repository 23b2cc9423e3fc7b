"""What the panels show of each kind of learner."""
