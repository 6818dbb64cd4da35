"""The replay page: one HTML file that steps through a game."""
