"""Test scenarios against their expectations."""
