"""From files to a checked `Scenario`."""
