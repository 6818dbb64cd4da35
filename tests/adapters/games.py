"""Small games with the awkward things in them, and walks through their trees."""

import ruleplay

RULES = {
    # A secret wide decision with a way out, a look, a secret roll, and a hidden size.
    "smuggling": """
game "Smuggling"
players 2
kind Good: salt, silk, tea
die coin: 1, 1, 2
each player has secret load: set of Good
each player has crates: pile of Good = Good, seen by owner
each player has luck: 0 to 2, seen by owner
turn:
  hide: active secretly chooses 1 to 2 goods from active.crates, or nothing
  for each good in goods: add good to active.load
  if active.seat is 1:
    active secretly rolls coin
    active.luck = coin
  otherwise:
    peek: active chooses wanted from yes, no
    if wanted: show after(active).load to active
    if count(active.load) > count(after(active).load): active wins
    game ends in a draw
""",
    # Teams that are secret, and a pile of which the top is seen.
    "moles": """
game "Moles"
players 3
team diggers
team gardeners
teams are secret
kind Card: ace, king, queen
the table has stock: pile of Card = Card, face down
the table has heap: pile of Card, top face up
each player has hand: pile of Card, seen by owner
setup dealing:
  shuffle stock
  for each player in players: draw from stock to player.hand
  for each player in players:
    if ace in player.hand: player.team = diggers
    otherwise: player.team = gardeners
turn:
  shed: active chooses sheds from yes, no
  if sheds: put all from active.hand on heap
  if active.seat is 3:
    if count(heap) is 2: diggers wins
    gardeners wins
""",
    "market": """
game "Market"
players 2
kind Good: salt, silk, tea, wine
each player has goods: set of Good = Good
each player has cash: 0 to 50000 = 5000
turn:
  sell: active chooses up to 2 lot from active.goods, price from 0 to active.cash * count(lot)
  active.cash = price
  active wins
""",
}


def load(name, **setup):
    texts = {f"{own}.rules": text for own, text in RULES.items()}
    return ruleplay.load(f"{name}.rules" if name in RULES else name, texts=texts, **setup)


def written(text):
    return ruleplay.load("own.rules", texts={"own.rules": text})


def tree(node):
    yield node
    for action in node.legal:
        yield from tree(node.after(action))


def path(encoding, index=0):
    """Every node of a random game."""
    nodes = [encoding.start(index=index)]
    while not nodes[-1].is_over:
        nodes.append(nodes[-1].after(nodes[-1].random_action()))
    return nodes


def after(encoding, *names):
    node = encoding.start()
    for name in names:
        node = node.after(
            (encoding.outcomes if node.seat is None else encoding.actions).index(name)
        )
    return node
