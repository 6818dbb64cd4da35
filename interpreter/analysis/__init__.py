"""Bots, simulation, comparison, solving and exploration."""
