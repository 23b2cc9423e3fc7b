"""The arena as robots meet it: its detectors, effectors, reward and metrics."""
