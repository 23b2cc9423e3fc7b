"""The population of rules, and the parts that a rule is made of."""
