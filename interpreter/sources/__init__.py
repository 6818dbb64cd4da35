"""Where the files of a game come from."""
