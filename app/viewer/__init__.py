"""The window of `animat watch`."""
