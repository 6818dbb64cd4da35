"""Piles agree with a plain model that shuffles at once, in distribution and in what seats know."""

import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import permutations

import pytest

from tests.helpers import game_from

HEAD = """
game "Piles"
players 2
kind Card: 1 to 4
the table has stock: pile of Card = {cards}, face down, refilled from heap but its top
the table has heap: pile of Card, top face up
the table has row: pile of Card
each player has hand: pile of Card, seen by owner
each player has brow: pile of Card, seen by others
turn:
  let mine = active
  let yours = after(active)
  shuffle stock
"""
VIEWERS = {
    "stock": (),
    "heap": (),
    "row": (0, 1),
    "mine.hand": (0,),
    "yours.hand": (1,),
    "mine.brow": (1,),
}
SEATS = {"mine": 0, "yours": 1}


class Table:
    """Real cards in a real order. Each is (value, the seats that know it where it lies)."""

    def __init__(self, piles, chance=Fraction(1), log=((), ())):
        self.piles, self.chance, self.log = piles, chance, log

    def but(self, share=1):
        piles = {name: list(cards) for name, cards in self.piles.items()}
        return Table(piles, self.chance / share, self.log)

    def note(self, seats, fact):
        self.log = tuple((*own, fact) if s in seats else own for s, own in enumerate(self.log))

    def look(self, pile, count, seats):
        for at, (value, knowing) in enumerate(self.piles[pile][:count]):
            self.piles[pile][at] = value, knowing | set(seats)
            self.note(seats, (pile, at, value))
        return [self]

    def shuffle(self, pile):
        orders = list(permutations(value for value, _ in self.piles[pile]))
        for order in orders:
            table = self.but(len(orders))
            table.piles[pile] = [(value, set()) for value in order]
            yield from table.look(pile, len(order), VIEWERS[pile])

    def move(self, source, at, target, under=False):
        value, knowing = self.piles[source].pop(at)
        seeing = {*VIEWERS[source], *VIEWERS[target]}
        self.piles[target].insert(len(self.piles[target]) * under, (value, knowing | seeing))
        self.note(seeing, (source, target, value))
        return [self]

    def draw(self, count, source, target):
        if count and source == "stock" and not self.piles[source] and self.piles["heap"][1:]:
            while self.piles["heap"][1:]:
                self.move("heap", -1, "stock")
            return [two for one in self.shuffle(source) for two in one.draw(count, source, target)]
        if count and self.piles[source]:
            return self.move(source, 0, target)[0].draw(count - 1, source, target)
        return [self]

    def put_last(self, source, target, under):
        return self.move(source, -1, target, under) if self.piles[source] else [self]

    def put_all(self, source, target, under):
        while self.piles[source]:
            self.move(source, 0 if under else -1, target, under)
        return [self]

    def search(self, card, source, target):
        values = [value for value, _ in self.piles[source]]
        if card not in values:
            return [self]
        at, seeing = values.index(card), {*VIEWERS[source], *VIEWERS[target]}
        self.note((0, 1), "found")
        for seat in {0, 1} - self.piles[source][at][1] | {0, 1} - seeing:
            self.lose_track(seat, source, at, seat in seeing)
        return self.move(source, at, target)

    def lose_track(self, seat, pile, taken, saw_it):
        """Whoever saw the card knows that it lay between the first and the last unknown one."""
        cards = self.piles[pile]
        unknown = [at for at, (_, knowing) in enumerate(cards) if seat not in knowing]
        for at in range(unknown[0], unknown[-1] + 1) if saw_it else range(len(cards)):
            if cards[1:]:
                cards[at] = cards[at][0], cards[at][1] - {seat}

    def known(self, seat):
        return tuple(
            tuple(value if seat in knowing else None for value, knowing in self.piles[name])
            for name in VIEWERS
        )

    def contents(self):
        return tuple(tuple(value for value, _ in self.piles[name]) for name in VIEWERS)


def any_statement(draw, by_name):
    """A line of the rules, and what it does to a table."""
    source, target = draw.sample(list(VIEWERS), 2)
    source = "stock" if target != "stock" and draw.random() < 0.5 else source
    count, card, under = draw.randint(1, 3), draw.randint(1, 4), draw.random() < 0.5
    end, who = "under" if under else "on", draw.choice(list(SEATS))
    secret = source if source != "row" else "stock"
    statements = [
        (f"shuffle {source}", "shuffle", source),
        (f"draw {count} from {source} to {target}", "draw", count, source, target),
        (f"draw from {source} to {target}", "draw", 1, source, target),
        (f"put all from {source} {end} {target}", "put_all", source, target, under),
        (
            f"if {source} is not empty: put last({source}) {end} {target}",
            *("put_last", source, target, under),
        ),
        (f"show {count} from {secret} to {who}", "look", secret, count, (SEATS[who],)),
        (f"reveal first({secret})", "look", secret, 1, (0, 1)),
    ]
    search = f"if {card} in {source}: put {card} from {source} on {target}"
    return draw.choice(statements + [(search, "search", card, source, target)] * 2 * by_name)


def tables_after(cards, statements):
    piles = {name: [] for name in VIEWERS} | {"stock": [(card, set()) for card in cards]}
    tables = list(Table(piles).shuffle("stock"))
    for _, action, *arguments in statements:
        tables = [new for table in tables for new in getattr(table, action)(*arguments)]
        for table in tables:
            table.look("heap", 1, (0, 1))
    return tables


def plays_after(cards, statements):
    """Every way in which the game can go, with its chance."""
    lines = [line for line, *_ in statements] + ["stop: mine chooses n from 1 to 2", "mine wins"]
    text = HEAD.format(cards=list(cards)) + "".join(f"  {line}\n" for line in lines)
    waiting = [(game_from(text).start(), Fraction(1))]
    while waiting:
        play, chance = waiting.pop()
        if play.next.name == "stop":
            yield play, chance
            continue
        for outcome, share in zip(play.next.outcomes, play.next.probabilities, strict=True):
            waiting.append((play.copy(), chance * Fraction(share).limit_denominator(100)))
            waiting[-1][0].apply(outcome)


def piles_in(values):
    names = (name.replace("mine", "Player1").replace("yours", "Player2") for name in VIEWERS)
    return tuple(values[name] for name in names)


def completions(piles, cards):
    """A shuffled stock's undecided cards lie in any order, each as likely as the others."""
    flat = [card for pile in piles for card in pile]
    for order in permutations((Counter(cards) - Counter(flat)).elements()):
        rest = iter(order)
        yield tuple(tuple(card or next(rest) for card in pile) for pile in piles)


@pytest.mark.parametrize("seed", range(24))
def test_random_statements_agree_with_the_model(seed):
    """Which of two equal cards a search takes is left open, so only different ones are sought."""
    draw, cards = random.Random(seed), (1, 2, 3, 4) if seed % 3 else (1, 1, 2, 3)
    statements = [any_statement(draw, by_name=seed % 3 > 0) for _ in range(7)]
    expected, found = defaultdict(Fraction), defaultdict(Fraction)
    for table in tables_after(cards, statements):
        expected[table.contents(), table.known(0), table.known(1)] += table.chance
    for play, chance in plays_after(cards, statements):
        known = [piles_in(play.values(seat)) for seat in (0, 1)]
        orders = list(completions(piles_in(play.values()), cards))
        for order in orders:
            found[order, *known] += chance / len(orders)
    assert found == expected, "\n".join(line for line, *_ in statements)


@pytest.mark.parametrize("seed", range(12))
def test_games_in_which_a_seat_has_seen_the_same_give_it_the_same_view(seed):
    draw, cards = random.Random(100 + seed), (1, 2, 3, 4) if seed % 2 else (1, 1, 2, 3)
    statements = [any_statement(draw, by_name=seed % 2) for _ in range(7)]
    tables, plays = tables_after(cards, statements), list(plays_after(cards, statements))
    for seat in (0, 1):
        by_log, by_view = defaultdict(Fraction), defaultdict(Fraction)
        for table in tables:
            by_log[table.log[seat]] += table.chance
        for play, chance in plays:
            view = play.view(seat)
            by_view[view, piles_in(view.values)] += chance
        assert sorted(by_view.values()) == sorted(by_log.values())
