"""Random games in native code, each beside a twin in which one secret went otherwise.

A twin copies its game's inputs for as long as one seat's attributes and the open ones agree. Then
it starts afresh as a copy. Native steps tell nothing of what is revealed on the way, so a twin
with other options, or other secret decisions, is only a suspect.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleplay.analysis import native_cache
from ruleplay.machine.executor import NO_LIMIT_OF_TURNS, Position
from ruleplay.machine.instructions import INPUTS, PC, WORD_BITS, Instruction, Op, Slot, State
from ruleplay.machine.steps import BROKEN
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import SetOf
from ruleplay.runtime.audiences import among, input_audience, places_counted, places_seen, teams_in
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import addresses_of

_LONGEST_GAME = 2_000
_FEWEST_PAIRS, _MOST_PAIRS = 128, 1_024
_RAREST_CHANGE = 32
"""Each twin changes one in 1 to so many secrets, so that early and late ones get their turn."""

Rows = NDArray[np.int64]
Places = NDArray[np.intp]


class Suspect(NamedTuple):
    """Two games that part at the state `fork`, after the `shared` inputs. In the first, the seat
    then decides at the block `stop`."""

    seat: int
    stop: int
    shared: list[int]
    fork: State
    real: list[int]
    twin: list[int]


class Twins:
    """Many pairs at once. A pair whose game is over begins another."""

    def __init__(self, game: Game, first: Position, inputs: int, seed: int) -> None:
        """Plays about so many inputs in all, from the first that the game waits for."""
        self._game, self._steps = game, native_cache.native_steps(game)
        self._chance = np.random.default_rng(seed % (1 << 64))
        self._layout, self._first = self._steps.layout, self._steps.layout.row(first)
        pairs = min(max(_FEWEST_PAIRS, inputs // _LONGEST_GAME), _MOST_PAIRS)
        self._rounds = max(1, inputs // pairs)
        self.games = 0
        """How many have begun."""

        blocks, sites = game.compiled.program.blocks, game.compiled.sites
        self._stops = [block[-1] for block in blocks]
        names = [sites[s.data[0]].name if s.op is Op.DECIDE else None for s in self._stops]
        self._decisions = np.array([names.index(name) if name else -1 for name in names] + [-1])
        self._waits = np.array([stop.op in INPUTS for stop in self._stops] + [False])
        secret = [s.op is Op.DECIDE and sites[s.data[0]].secret for s in self._stops]
        self._secret = np.array([*secret, False])
        assert BROKEN == -1, "The tables end with an entry for broken rows."
        self._seen = _seen_columns(game.compiled, self._layout.width, self._layout.turns)

        self._real, self._twin, self._fork = np.zeros((3, pairs, self._layout.width), np.int64)
        self._inputs = np.zeros((2, _LONGEST_GAME, pairs), np.int32)
        self._length, self._parted, self._seat, self._spare = np.zeros((4, pairs), np.int64)
        self._differs = np.zeros(pairs, np.bool_)
        self._eagerness = np.zeros(pairs)
        self._begin(np.arange(pairs))

    def suspects(self) -> Iterator[Suspect]:
        """Plays on, and gives each pair in which the seat's options differ."""
        for _ in range(self._rounds if self._waits[self._first[PC]] else 0):
            for block in np.unique(self._real[:, PC]).tolist():
                pairs = np.flatnonzero(self._real[:, PC] == block)
                yield from self._choose(self._stops[block], pairs)
            yield from self._advance()

    def _begin(self, pairs: Places) -> None:
        self.games += len(pairs)
        self._real[pairs], self._length[pairs] = self._first, 0
        self._seat[pairs] = self._chance.integers(len(self._game.players), size=len(pairs))
        self._rejoin(pairs)

    def _rejoin(self, pairs: Places) -> None:
        self._twin[pairs], self._differs[pairs] = self._real[pairs], False
        self._eagerness[pairs] = _RAREST_CHANGE ** -self._chance.random(len(pairs))

    def _choose(self, stop: Instruction, pairs: Places) -> Iterator[Suspect]:
        """Picks the next input for the pairs that wait at one stop."""
        real, twin = _args(stop, self._real[pairs]), _args(stop, self._twin[pairs])
        concerns, seats = real[:, 0], self._seat[pairs]
        parting = concerns != twin[:, 0]
        if stop.op is Op.DECIDE:
            told_apart = ~parting & (concerns == seats) & (real != twin).any(axis=1)
            whose_tells = parting & self._game.compiled.sites[stop.data[0]].secret
            yield from map(self._suspect, pairs[told_apart | whose_tells].tolist())
            parting |= told_apart
        weights, its_weights = np.split(_weights(stop, np.vstack([real, twin])), 2)
        option, each = self._pick(weights), np.arange(len(pairs))
        can_follow, blind = its_weights[each, option] > 0, self._blind(stop, concerns, pairs)
        parting |= ~can_follow & ~blind
        self._rejoin(pairs[parting])
        its_option = option.copy()
        if blind.any():
            its_weights[parting] = weights[parting]
            its_weights[each, option] = 0
            eager = self._chance.random(len(pairs)) < self._eagerness[pairs]
            born = blind & eager & ~self._differs[pairs] & its_weights.any(axis=1)
            forced = blind & ~can_follow & ~parting
            its_option[born | forced] = self._pick(its_weights[born | forced])
            # If the game is dealt what the twin took in place of a card, the twin gets that card.
            spare = np.minimum(self._spare[pairs], its_weights.shape[1] - 1)
            swapping = forced & (its_weights[each, spare] > 0)
            its_option[swapping] = spare[swapping]
            new = pairs[born]
            self._differs[new], self._spare[new] = True, option[born]
            self._fork[new], self._parted[new] = self._real[new], self._length[new]
        self._real[pairs, self._layout.option] = option
        self._twin[pairs, self._layout.option] = its_option
        self._inputs[:, self._length[pairs], pairs] = option, its_option

    def _advance(self) -> Iterator[Suspect]:
        pairs = np.flatnonzero(self._differs)
        twin = self._twin[pairs]
        self._steps.advance(self._real, NO_LIMIT_OF_TURNS)
        self._steps.advance(twin, NO_LIMIT_OF_TURNS)
        self._length += 1
        real, size = self._real[pairs], self._layout.state_size
        unequal = real != twin
        alike = ~(unequal & self._seen[self._seat[pairs]]).any(axis=1)
        decision = self._decisions[real[:, PC]]
        # One decision may stand on two lines, and a secret pick between them.
        elsewhere = unequal[:, PC] & (decision >= 0) & (decision == self._decisions[twin[:, PC]])
        in_secret = unequal[:, PC] & (self._secret[real[:, PC]] | self._secret[twin[:, PC]])
        yield from map(self._suspect, pairs[alike & elsewhere | in_secret].tolist())
        alive = alike & ~unequal[:, PC] & unequal[:, :size].any(axis=1)
        self._twin[:] = self._real
        self._twin[pairs[alive]] = twin[alive]
        self._rejoin(pairs[~alive])
        over = ~self._waits[self._real[:, PC]] | (self._length == _LONGEST_GAME)
        self._begin(np.flatnonzero(over))

    def _suspect(self, pair: int) -> Suspect:
        parted = self._parted[pair]
        real, twin = self._inputs[:, : self._length[pair], pair].tolist()
        fork = tuple(self._fork[pair, : self._layout.state_size].tolist())
        seat, stop = int(self._seat[pair]), int(self._real[pair, PC])
        return Suspect(seat, stop, real[:parted], fork, real[parted:], twin[parted:])

    def _blind(self, stop: Instruction, concerns: Rows, pairs: Places) -> NDArray[np.bool_]:
        game = self._game.compiled
        if not (site := game.sites[stop.data[0]]).secret:
            return np.zeros(len(pairs), np.bool_)
        states = self._real[pairs, : game.program.kept + 1 if game.tree.team else 0].tolist()
        each = zip(concerns.tolist(), self._seat[pairs].tolist(), states, strict=True)
        return ~np.array(
            [among(input_audience(site, o, teams_in(game, (*s,))), seat) for o, seat, s in each],
            np.bool_,
        )

    def _pick(self, weights: Rows) -> Rows:
        sums = weights.cumsum(axis=1)
        drawn = self._chance.random(len(sums)) * sums[:, -1]
        picked: Rows = (sums <= drawn[:, None]).sum(axis=1)
        return picked


def _seen_columns(game: Compiled, columns: int, turns: int) -> NDArray[np.bool_]:
    """For each seat, the columns of a row that it sees, with the teams of the beginning."""
    seen = np.zeros((len(game.players), columns), np.bool_)
    seen[:, [turns, game.active_address]] = True
    for seat, row in enumerate(seen):
        for place in places_seen(game, seat):
            if place[0].address is not None:
                row[addresses_of(place)] = True
        for place in places_counted(game, seat):
            if place[0].address is not None and not isinstance(place[0].type, SetOf):
                row[addresses_of(place)[0]] = True
    return seen


def _args(stop: Instruction, rows: Rows) -> Rows:
    args = np.empty((len(rows), len(stop.args)), np.int64)
    for place, arg in enumerate(stop.args):
        args[:, place] = rows[:, arg.address] if isinstance(arg, Slot) else arg
    return args


def _weights(stop: Instruction, args: Rows) -> Rows:
    """For each row of args, the weight of each option."""
    words = args[:, 1:]
    if stop.op is Op.WEIGHTED:
        return words
    bits = WORD_BITS if words.shape[1] > 1 else int(words.max()).bit_length()
    return (words[:, :, None] >> np.arange(bits) & 1).reshape(len(args), -1)
