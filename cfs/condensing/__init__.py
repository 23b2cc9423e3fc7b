"""Condensing: a short list of rules, a default with its exceptions, that chooses as a long one does."""
