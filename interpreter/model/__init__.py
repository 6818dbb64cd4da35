"""What a game is made of, before and after it is compiled."""
