"""`learned`: a player that has practised the rules against itself."""
