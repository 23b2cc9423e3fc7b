"""The command line, the viewer, recordings, reports and the Gymnasium environment."""
