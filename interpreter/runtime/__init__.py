"""A game in progress, and what each seat observes of it."""
