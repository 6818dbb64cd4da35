"""The names of the attributes that some statements and declarations bring with them."""

TURNS_TO_MISS = "turns_to_miss"
PLAY_REVERSED = "play_reversed"
FINAL_PLACE = "final_place"
OUT_OF_ROUND = "out_of_round"
ROUND_NUMBER = "round_number"
TEAM = "team"
