"""The desk: the gallery, the editor's files, and the game that is played beside them."""
