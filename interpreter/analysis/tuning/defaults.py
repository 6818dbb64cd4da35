"""What the command and the function share. It is quick to import."""

FAIR_POINTS = 3
TRIALS = 200
FEWEST_GAMES = 100
