"""What moves: robots, their beams, and moving obstacles."""
