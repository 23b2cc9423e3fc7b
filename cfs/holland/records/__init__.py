"""What a cycle did, noted while it runs and handed out as plain data."""
