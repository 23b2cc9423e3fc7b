"""A picture for each kind of world."""
