"""Meadows against a separate calculation, which reads only the inputs of a game."""

import re

import pytest

import ruleplay
from tests.helpers import RULESETS

WAYS = ("north", "east", "south", "west")
STEPS = (1j, 1, -1j, -1)
ROW = re.compile(r"(?m)^  (\w+): +(\w+), +(\w+), +(\w+), +(\w+), +(\w+), +\d+$")
TILES = {
    name: (edges, apart)
    for name, *edges, apart in ROW.findall((RULESETS / "meadows/meadows.rules").read_text())
}


def name_of(at):
    up = f"{'n' if at.imag > 0 else 's'}{abs(at.imag):.0f}" if at.imag else ""
    across = f"{'e' if at.real > 0 else 'w'}{abs(at.real):.0f}" if at.real else ""
    return up + across or "middle"


def turned(tile, way):
    edges = TILES[tile][0]
    for _ in range(WAYS.index(way)):
        edges = [edges[-1], *edges[:-1]]
    return edges


class Referee:
    def __init__(self, players, size):
        span = range(-((size - 1) // 2), size // 2 + 1)
        self.table = {name_of(complex(x, y)): complex(x, y) for x in span for y in span}
        self.laid, self.regions, self.paid = {}, [], []
        self.points, self.sheep = [0] * players, [set() for _ in range(players)]
        self.lay("spring", "middle", "north")

    def moves(self, tile):
        found = {}
        for name, at in self.table.items():
            near = {
                s: self.laid[at + step] for s, step in enumerate(STEPS) if at + step in self.laid
            }
            for way in WAYS if near and at not in self.laid else ():
                edges = turned(tile, way)
                if all(edges[side] == other[side - 2] for side, other in near.items()):
                    found.setdefault((name, *edges), (name, way))
        return set(found.values())

    def lay(self, tile, name, way):
        """Regions are sets of edges, which are merged as tiles come."""
        at = self.table[name]
        edges = self.laid[at] = turned(tile, way)
        for side, terrain in enumerate(edges):
            own = {(at, side), (at + STEPS[side], (side + 2) % 4)}
            if terrain != TILES[tile][1]:
                own |= {(at, other) for other in range(4) if edges[other] == terrain}
            own = {edge for edge in own if edge[0] in self.laid}
            apart = [region for region in self.regions if not region & own]
            self.regions = [*apart, own.union(*(r for r in self.regions if r & own))]

    def score(self, seat):
        for region in self.regions:
            beyond = {at + STEPS[side] for at, side in region} & set(self.table.values())
            if beyond <= self.laid.keys() and region not in self.paid:
                self.paid.append(region)
                places, (at, side) = {name_of(at) for at, _ in region}, next(iter(region))
                if self.laid[at][side] != "grass":
                    self.points[seat] += len(places)
                    continue
                for owner, sheep in enumerate(self.sheep):
                    self.points[owner] += len(places) * len(sheep & places)
                    sheep -= places


def follow(game, seed, size):
    play, referee = game.start(seed), Referee(len(game.players), size)
    while play.next:
        play.step()
    again, turn, tile, place = game.start(seed), -1, None, None
    lines = re.findall(r"(?m)^ *(?:deal|\w+) (offer|take|lay|graze): (.+)$", play.trace())
    offer = []
    for name, text in lines:
        if name == "offer":
            offer.append(text)
        elif name == "take":
            referee.score(turn % len(game.players))
            turn, tile = turn + 1, text
            assert points_of(again) == referee.points
            assert set(again.next.options) == {one for one in offer if referee.moves(one)}
            offer.remove(tile)
        elif name == "lay":
            assert set(again.next.options) == referee.moves(tile)
            place, way = text.split(", ")
            referee.lay(tile, place, way)
        elif text == "yes":
            referee.sheep[turn % len(game.players)].add(place)
        again.apply(tuple(text.split(", ")) if name == "lay" else ANSWERS.get(text, text))
    referee.score(turn % len(game.players))
    assert points_of(again) == referee.points
    assert again.next is None
    assert not any(map(referee.moves, offer))
    return sum(referee.points)


ANSWERS = {"yes": True, "no": False}


def points_of(play):
    values = play.values()
    return [values[f"{name}.points"] for name in play.game.players]


@pytest.mark.parametrize("games", [1, pytest.param(30, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("players", "size"), [(2, 9), (3, 4), (4, 7)])
def test_moves_and_points_agree(players, size, games):
    game = ruleplay.load("meadows", players=players, options={"table_size": size})
    assert all(follow(game, seed, size) for seed in range(games))
