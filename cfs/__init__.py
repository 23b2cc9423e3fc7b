"""Classifier systems. They know bits and numbers, never robots."""
