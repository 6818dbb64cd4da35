"""Many games, and what they come to."""
