"""Where new rules come from, and how old ones make way."""
