"""Guesses at the secrets, in their true proportions. `belief.py` is the way in."""
