"""A game at the terminal, for `ruleplay play`."""
