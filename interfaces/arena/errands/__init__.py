"""Things to do in the arena: labelled things, levels that drain and refill, and loads to carry."""
