"""Look for the worlds in which a frozen controller fails, and shrink them into tests."""
