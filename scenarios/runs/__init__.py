"""A scenario under way."""
