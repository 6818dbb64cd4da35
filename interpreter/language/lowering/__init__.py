"""Types each construct and turns it into instructions."""
