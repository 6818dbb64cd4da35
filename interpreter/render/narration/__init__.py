"""Turns what a seat observed into sentences."""
