"""XCS rules for people: patterns, sentences and the table."""
