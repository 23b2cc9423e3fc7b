"""Episodic worlds for one learner: the benchmarks of the field, and Gymnasium's environments."""
