"""Games whose right figures can be worked out on paper."""

ONE_ROLL = """
game "One roll"
players 2
die die: 1 to 6
option needed: 1 to 6 = 4
option idle: heads, tails
option prizes: list of up to 3 Number = [1, 2]
option lucky: set of 1 to 2 = {1}
option bonus: Number = 0
require fair: needed > 1
  "The first player must be able to lose."
each player has points: Number = 0
score = player.points
turn:
  phase rolling:
    roll die
    active.points = die + bonus
    if die >= needed: active wins
    if die is 1: game ends in a draw
    after(active) wins
"""

JACKPOT = """
game "Jackpot"
players 1
die die: 1 to 200
option prize: 0 to 2000 = 1000
each player has coins: 0 to prize
score = player.coins
turn:
  roll die
  if die is 1: active.coins = prize
  active wins
"""
"""The mean score is the prize over 200."""

RACE = """
game "Race"
players 1
die die: 1 to 2
board path:
  track start, 1 to 2, goal
  1: shortcut
each player has pawn: Field = start
event shortcut:
  on landing: move piece to goal
turn:
  phase moving:
    roll die
    move active.pawn for die steps
    if active.pawn is goal: active wins
"""

FRAGILE = """
game "Fragile"
players 2
die die: 1 to 100
option room: 99 to 100 = 99
the table has pot: 0 to room
turn:
  phase rolling:
    call: active chooses guess from 1, 2
    roll die
    pot = die
    active wins
"""

ENDLESS = """
game "Endless"
players 2
die coin: 1 to 2
the table has streak: 0 to 100
turn:
  phase waiting:
    wait: active chooses side from 1, 2
    roll coin
    if coin is side: streak += 1
    otherwise: streak = 0
    if streak is 100: active wins
"""

GUESS_THE_ROLL = """
game "Guess the roll"
players 1
die die: 1 to 6
turn:
  phase guessing:
    call: active chooses guess from 1 to 6
    roll die
    if die is guess: active wins
    game ends in a loss
"""

GUESS_THE_HAND = """
game "Guess the hand"
players 2
turn:
  phase guessing:
    hide: active secretly chooses hidden from 1 to 4
    call: after(active) chooses guess from 1 to 4
    reveal hidden
    if guess is hidden: after(active) wins
    active wins
"""

ODD_ONE_OUT = """
game "Odd one out"
  "Of nine cards one stays in the deck. After the other player has shown theirs, name it."
players 2
the table has secret deck: set of 1 to 9 = {1, 2, 3, 4, 5, 6, 7, 8, 9}
each player has secret hand: set of 1 to 9
setup cards:
  for each player in players:
    repeat 4 times: deal from deck to player.hand
turn:
  phase showing:
    repeat 4 times:
      show: active chooses card from active.hand
      remove card from active.hand
    call: after(active) chooses guess from 1 to 9
    if guess in deck: after(active) wins
    active wins
"""
