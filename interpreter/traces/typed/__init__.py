"""Traces as people type them: their spellings, and their slips."""
