"""What a checkpoint holds: its archive, its settings, and the migration of older formats."""
