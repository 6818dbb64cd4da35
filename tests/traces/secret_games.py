"""Seeded small games with secrets, house rules for them, and typed traces."""

import random

HEAD = """\
game "Generated"
players 2
kind Card: low, middle, high, top
option stake: 1 to 3 = 1
the table has secret deck: set of Card = Card
each player has secret card: optional Card
each player has secret tally: 0 to 40
each player has chips: 0 to 60
the table has pot: 0 to 60
the table has rounds: 0 to 9
die die: 1 to 2

setup cards:
  for each player in players: deal from deck to player.card

turn:
  phase acting:
    act: active chooses move from 1 to 2
  phase middle_game:
{middle}
  phase closing:
    rounds += 1
    if rounds is 3:
      {ending}
"""
LINES = [
    "pot += stake",
    "if move is 2: active.chips += stake",
    "active.tally += move",
    "if active.card is high: active.tally += stake",
    "if active.card > after(active).card: active.tally += 1",
    "if active.card is low and move is 2: pot += 1",
    "if move is 2: reveal active.card",
    "roll die\n    pot += die",
    "bid: active secretly chooses offer from 1 to 2\n    active.tally += offer",
    "dare: active secretly chooses wager from 1 to 2\n    reveal wager\n    pot += wager * stake",
    "back: active chooses extra from 1 to 2 where extra is 1 or active.card is not low",
    "if move is 2 and deck is not empty: deal from deck to active.card",
]
ENDINGS = [
    "active wins",
    "game ends in a draw",
    "for each player in players: reveal player.card\n"
    "      if active.card > after(active).card: active wins\n      after(active) wins",
]
PHASE = "add phase added after acting:\n  "
HOUSE_RULES = [
    'rule honest for act:\n  "No bluff."\n  if active.card is low: must move is 1',
    'rule calm for act:\n  "Not twice."\n  if rounds is 1: must move is 1',
    PHASE + "active.chips += 1",
    PHASE + "if active.card is high: active.chips += 1",
    PHASE + "if active.card is high: active.tally += 1",
    PHASE + "reveal active.card",
    PHASE + "pot = active.tally",
    PHASE + "if after(active).card is top: active wins",
    PHASE + "if rounds is 1: active wins",
    PHASE + "if move is 2: active plays next",
    PHASE + "confirm: active chooses sure from 1 to 2 where sure is 1 or active.card is top",
    "always no_top: deck is not {low, middle} or rounds < 2",
]
GIVENS = ["Ben.card = {card}", "Ben.tally = {number}", "deck = {{{card}}}", "pot = Ben.tally"]


def rules(chance):
    middle = "\n".join(f"    {line}" for line in chance.sample(LINES, chance.randint(1, 3)))
    return HEAD.format(middle=middle, ending=chance.choice(ENDINGS))


def givens(chance):
    """Some lines that set secrets."""
    card, number = chance.choice(["low", "middle", "high", "top"]), chance.randint(0, 3)
    lines = chance.sample(GIVENS[:3], chance.randint(1, 2))
    return [f"given {line.format(card=card, number=number)}" for line in lines]


def inputs(game, open_seed, secret_seed):
    """A game's input lines. Ann's deals, the rolls and the open choices follow the first seed."""
    play, lines = game.start(), []
    secret = random.Random(secret_seed)
    while play.next:
        hidden = play.site.secret and play.subject == 1
        chance = secret if hidden else random.Random(f"{open_seed} {len(lines)}")
        option = chance.choice(play.legal)
        lines.append(f"{play.head}: {play.site.text(option)}")
        play.answer(option)
    return lines
