"""`ruleplay tune`: the smallest change of options that meets some wishes."""
