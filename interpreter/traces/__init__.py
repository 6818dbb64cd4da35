"""Reading, recording and following traces."""
