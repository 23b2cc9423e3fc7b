"""Detectors, effectors, rewards, and the loop that joins worlds to controllers."""
