"""Holland's classifier system. `cycle.py` is the place to start."""
