"""The arena's detectors, one in each file."""
