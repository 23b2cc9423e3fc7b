"""Shapes and what stands still: casting rays at it, and finding where a robot fits."""
