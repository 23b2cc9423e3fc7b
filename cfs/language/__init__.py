"""Rules as people read and write them: what every kind of learner shares."""
