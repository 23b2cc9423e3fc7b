"""Bit strings, patterns over `0 1 #`, and matching one against the other."""
