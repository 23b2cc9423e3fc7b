"""The arena itself: its plan, its courses, its step, and the ways to edit it."""
