"""Explains the lines that the parser cannot read."""
