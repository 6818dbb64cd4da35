"""Replays and re-judges a trace from nothing but what one player saw."""
