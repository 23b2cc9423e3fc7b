"""What there is to do in the arena, and what it pays. Each task reads the contacts that a step has listed."""
