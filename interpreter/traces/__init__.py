"""Playing, recording and replaying games."""
