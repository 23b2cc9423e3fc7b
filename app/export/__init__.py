"""Export: a rule file as one source file, in Python or C99, that needs nothing else."""
