"""What a checkpoint holds: its archive and its settings."""
