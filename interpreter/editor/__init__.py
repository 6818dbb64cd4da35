"""The formatter, syntax colours, and what an editor asks about a half-typed file."""
