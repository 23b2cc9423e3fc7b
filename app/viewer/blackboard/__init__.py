"""A rule file with no robot: type messages and rules, and step through each cycle with its sums."""
