"""Games small enough to go through every way in which they could have gone."""

THREE_DOORS = """
    game "Three doors"
    players 2
    kind Door: d1, d2, d3
    the table has secret doors: set of Door = Door
    the table has secret car: optional Door
    the table has opened: optional Door
    the table has secret spare: set of Door
    turn:
      deal from doors to car
      spare = {d2, d3} - car
      deal from spare to opened
      pick: active chooses door from Door
      if door is car: active wins
      after(active) wins
"""

OWN_SIXES = """
    game "Count your sixes"
    players 2
    kind Pips: 1 to 6
    the table has secret faces: set of Pips = Pips
    each player has secret cup: list of up to 5 Pips
    each player has secret one: optional Pips
    each player has points: 0 to 99
    score = player.points
    turn:
      for each player in players:
        player.cup = []
        repeat 5 times:
          deal from faces to player.one
          add player.one to faces
          add player.one to player.cup
      call: active chooses n from 0 to 5
      for each player in players: reveal player.cup
      if n is count(d in active.cup where d is 6): active.points += 1
      if turn_number is 10: leaders win
"""

FOLLOWING_SUIT = """
    game "Following suit"
    players 2
    kind Suit: red, black
    kind Rank: low, middle, high, top
    kind Card: every Rank of Suit
    the table has stock: pile of Card = Card, face down
    the table has trick: pile of Card
    each player has hand: pile of Card, seen by owner
    setup dealing:
      shuffle stock
      for each player in players: draw 3 from stock to player.hand
    turn:
      play: active chooses card from active.hand
      put card from active.hand on trick
      if turn_number is 6: active wins
    rule follow_suit for play:
      if count(trick) mod 2 is 1: prefer card.suit is first(trick).suit
"""

OPEN_SUM = """
    game "An open sum"
    players 2
    die loaded: 1, 1, 1, 2, 3, 3
    each player has secret one: 0 to 3
    each player has secret two: 0 to 3
    each player has total: 0 to 6
    turn:
      active secretly rolls loaded
      active.one = loaded
      active secretly rolls loaded
      active.two = loaded
      active.total = active.one + active.two
      boast: active chooses n from 0 to active.one
      if turn_number is 3: active wins
"""

RESHUFFLES = """
    game "Reshuffles"
    players 2
    kind Card: 1 to 3
    the table has stock: pile of Card = copies(2, Card), face down, refilled from discards
    the table has discards: pile of Card, top face up
    each player has hand: pile of Card, seen by owner
    setup dealing:
      shuffle stock
      for each player in players: draw 2 from stock to player.hand
    turn:
      lay: active secretly chooses card from active.hand
      put card from active.hand on discards
      draw from stock to active.hand
      if turn_number is 6: active wins
"""

GIFTS = """
    game "Gifts"
    players 2
    kind Card: 1 to 6
    the table has stock: pile of Card = Card, face down
    the table has played: pile of Card
    each player has hand: pile of Card, seen by owner
    setup dealing:
      shuffle stock
      for each player in players: draw 2 from stock to player.hand
    turn:
      give: active secretly chooses up to 2 cards from active.hand
      put cards from active.hand on after(active).hand
      play: active chooses card from active.hand, or pass
      if card is not pass: put card from active.hand on played
      if turn_number is 3: active wins
"""

SECRET_TEAMS = """
    game "Secret teams"
    players 3
    team us
    team them
    kind Card: 1 to 4
    the table has stock: pile of Card = Card, face down
    each player has hand: pile of Card, seen by team
    teams are secret
    setup dealing:
      shuffle stock
      for each player in players: draw from stock to player.hand
    turn:
      join: active secretly chooses side from us, them
      active.team = side
      if turn_number is 3: draw from stock to active.hand
      if turn_number is 4: active wins
"""

POSTERIORS = {
    "three-doors": THREE_DOORS,
    "following-suit": FOLLOWING_SUIT,
    "open-sum": OPEN_SUM,
    "reshuffles": RESHUFFLES,
    "gifts": GIFTS,
    "secret-teams": SECRET_TEAMS,
}
