"""Export: a rule file as source code that needs nothing else, in Python, in C99 or for an Arduino."""
