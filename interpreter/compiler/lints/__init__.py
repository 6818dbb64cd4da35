"""What `check` looks for besides names and types, without playing the game."""
