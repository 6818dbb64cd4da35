"""The picture of a board, which the SVG file, the replay page and the rule book share."""
