"""Lets `python -m ruleplay.cli` stand in for `ruleplay`."""

from ruleplay.cli.main import main

main()
