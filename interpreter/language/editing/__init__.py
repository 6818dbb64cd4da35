"""What an editor asks about a rule file, which may be half typed."""
