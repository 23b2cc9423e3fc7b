"""Worlds. They know metres and grid cells, never rules."""
