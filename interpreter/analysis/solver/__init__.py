"""Exact odds, from all the states of a game."""
