"""Answers the messages of the Language Server Protocol. Whoever makes a `Server` carries them."""
