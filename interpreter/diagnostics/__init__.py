"""Findings, their places in files, and the words for all that ruleplay says."""
