"""A small game whose course the tests can work out by hand."""

RACE = """game "Race"
  "Take one or two steps."
players 2 to 3

option goal: 2 to 50 = 20

each player has steps: 0 to 200

turn:
  pace: active chooses length from 1 to 2
  "You walk that far."
  active.steps += length
  if active.steps >= goal: active wins
"""
DOUBLED = RACE.replace("+= length", "+= 2 * length")


def rules(game="race.rules", **switches):
    return {"game": game, "variant": None, "players": None, "options": {}, "house_rules": []} | (
        switches
    )
