"""The figures of simulations and comparisons, as text, JSON, CSV and a page."""
