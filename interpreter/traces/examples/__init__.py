"""Runs the examples in rule files."""
