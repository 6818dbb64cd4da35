"""Small games and traces that the tests of traces share."""

import textwrap

THREE_RULES = """
game "Stones"
players 2
the table has heap: 0 to 30 = 30
die die: 1 to 6

turn:
  phase rolling:
    "Roll the die."
    roll die
  phase taking:
    "Take some stones."
    take: active chooses amount from 1 to 9
    heap = max(0, heap - amount)
    if heap is 0: active wins

rule not_five for take:
  "Five is unlucky."
  must amount is not 5

rule not_the_roll for take:
  "You may not take as many as you rolled."
  must amount is not die

rule at_most_six for take:
  "Six is the most."
  must amount <= 6
"""

CARDS = """
game "High card"
players 2
kind Card: two, three, four, five, six, seven
the table has secret deck: set of Card = Card
each player has secret hand: set of Card
each player has shown: optional Card

setup cards:
  for each player in players: deal 2 from deck to player.hand

turn:
  phase playing:
    "Play a card from your hand."
    lay: active chooses card from Card
    remove card from active.hand
    active.shown = card
    if not any(active.hand): active wins

rule held for lay:
  "You do not hold that card."
  must card in active.hand
"""

JOHANNA = """\
game safiras
players Johanna, Markus

turn 1: Johanna
  roll colour_die: red
  roll number_die: 3
  Johanna keep: colour_die
    Johanna.dragon: start -> 1
  Johanna give: Markus
    Markus.dragon: start -> 3 via 1, 2

turn 2: Markus
  roll colour_die: orange
  roll number_die: 1
  Markus keep: colour_die
    Markus.dragon: 3 -> A1 via 4
  Markus give: Johanna
    Johanna.dragon: 1 -> 2
"""


def text(lines):
    return textwrap.dedent(lines).lstrip("\n")


def saved(folder, name, lines):
    path = folder / name
    path.write_text(text(lines), encoding="utf-8")
    return path


def line_of(lines, piece):
    """The number of the one line that holds a piece."""
    (number,) = [n for n, line in enumerate(text(lines).split("\n"), 1) if piece in line]
    return number


def body(trace):
    """A recorded trace without its rule files."""
    return trace.partition('\nfile "')[0]
