"""Bots, simulation, verdicts, tuning, solving and exploration."""
