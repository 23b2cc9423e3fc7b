"""Reading and writing users' files: errors that name their place, YAML, settings, whole writes."""
