"""A game as the page draws it, and moving by touch. `stage.py` gives scenes as JSON."""
