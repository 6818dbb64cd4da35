"""All that one seat has observed of a game, step by step. Guesses are made from this alone."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ruleplay.analysis.bots.guesses import givens
from ruleplay.analysis.bots.guesses.givens import ANY_NUMBER
from ruleplay.analysis.bots.guesses.witness import Witness, logging_game, watch, witness_of
from ruleplay.analysis.bots.native_game import NativeGame, option_count, random_option
from ruleplay.machine.instructions import WORD_BITS
from ruleplay.machine.native import rows
from ruleplay.machine.native.kernel_compiler import native
from ruleplay.machine.native.kernels import Ints, Record, below, copy, fraction, ints
from ruleplay.machine.native.rows import ARG_COUNT, STATE, STOP
from ruleplay.model import steps
from ruleplay.model.inputs import Site
from ruleplay.model.types import Kind
from ruleplay.runtime.audiences import among, input_audience, teams_in
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import UNSEEN, Moment, MomentKind

SORT, OPTION, FIRST, LENGTH, LOW, KIND, NAMED, ALSO_NAMED = range(8)
"""A step's columns. `FIRST` and `LENGTH` say where its signs or its edits are in `words`. The value
of an option is `LOW` more, and values of one `KIND` can stand for each other. The last two are
values that an observed option names."""
COLUMNS = 8
INPUT, TURN, EDIT = range(3)
"""The sorts. An edit is a part of what `given` lines do."""
NO_OPTION = -2
"""Besides `UNSEEN`."""

_Item = TypeVar("_Item", bound=np.generic)


class Evidence(Record):
    """What kernels need to try a guess."""

    game: NativeGame
    witness: Witness
    steps: Ints
    words: Ints
    hidden: Ints
    """The numbers of the steps whose option is `UNSEEN`."""


class Dice(Record):
    """A random stream."""

    key: int
    drawn: int


def grown(array: NDArray[_Item], size: int) -> NDArray[_Item]:
    """The same, or a longer one with the same beginning."""
    if len(array) >= size:
        return array
    longer = np.zeros(2 * size, array.dtype)
    longer[: len(array)] = array
    return longer


class Recorder:
    """The only one who sees the real game. It writes down what the seat observes."""

    def __init__(self, game: Game, seat: int) -> None:
        self._game, self._seat = game, seat
        self.evidence = Evidence(
            game=logging_game(game),
            witness=witness_of(game.compiled, seat),
            steps=ints(0),
            words=ints(0),
            hidden=ints(0),
        )
        self._real = ints(self.evidence.game.width)
        self._watch = native(_watch)
        self._kinds: dict[object, int] = {None: 0}
        self.step_count = self.hidden_count = self._word_count = 0

    def begin(self, setup: Moment) -> Ints:
        """Forgets all. Gives the row before any input, which holds no secret."""
        self.step_count = self.hidden_count = self._word_count = 0
        self._go_to(setup)
        return self._real.copy()

    def record(self, moment: Moment) -> None:
        """An input, or the beginning of a turn."""
        site = moment.site
        if moment.kind is MomentKind.TURN or site is None:
            return self._add(TURN, NO_OPTION, self._signs(0))
        assert moment.previous
        teams = teams_in(self._game.compiled, moment.previous.position.state) if site.secret else ()
        is_seen = among(input_audience(site, moment.subject, teams), self._seat)
        low, kind = self._values_of(site)
        for option in steps.of_option(site, moment.option):
            named = _named(site, option, low) if is_seen else (UNSEEN, UNSEEN)
            self._add(INPUT, option if is_seen else UNSEEN, self._signs(option), low, kind, named)

    def record_givens(self, lines: Sequence[Moment], guess: Ints) -> None:
        """Some in a row, and the row of a guess from before them."""
        state = tuple(guess[STATE : self.evidence.game.args_at].tolist())
        for edit in givens.edits(self._game.compiled, self._seat, lines, state):
            kind = self._kinds.setdefault(edit.kind, len(self._kinds))
            words = np.array(edit.words, np.int64)
            self._add(EDIT, UNSEEN if edit.is_hidden else NO_OPTION, words, edit.low, kind)
        self._go_to(lines[-1])

    def _go_to(self, moment: Moment) -> None:
        executor, state = self._game.executor, moment.position.state
        stop, args = executor.stop(state), executor.args(state)
        site = stop.data[0] if rows.STOP_OF[stop.op] < rows.TURN else -1
        self._real[: ARG_COUNT + 1] = rows.STOP_OF[stop.op], site, args[0], len(args)
        self._real[STATE : STATE + len(state) + len(args)] = *state, *args

    def _signs(self, option: int) -> Ints:
        return self.evidence.witness.signs[: self._watch(self.evidence, self._real, option)]

    def _values_of(self, site: Site) -> tuple[int, int]:
        """As at the first site of its name, since nobody sees which of them it is."""
        sites = self._game.compiled.sites
        parts = next(one.parts for one in sites if one[:2] == site[:2])
        if len(parts) != 1:
            return 0, self._kinds.setdefault(site[:2], len(self._kinds))
        kind = parts[0].item if isinstance(parts[0].item, Kind) else None
        return parts[0].low, self._kinds.setdefault(kind, len(self._kinds))

    def _add(
        self,
        sort: int,
        option: int,
        words: Ints,
        low: int = 0,
        kind: int = 0,
        named: tuple[int, int] = (UNSEEN, UNSEEN),
    ) -> None:
        evidence, at, first = self.evidence, self.step_count * COLUMNS, self._word_count
        self._word_count += len(words)
        if at + COLUMNS > len(evidence.steps) or self._word_count > len(evidence.words):
            evidence.steps = grown(evidence.steps, at + COLUMNS)
            evidence.words = grown(evidence.words, self._word_count)
            evidence.hidden = grown(evidence.hidden, len(evidence.steps) // COLUMNS)
        evidence.steps[at : at + COLUMNS] = sort, option, first, len(words), low, kind, *named
        evidence.words[first : self._word_count] = words
        if option == UNSEEN:
            evidence.hidden[self.hidden_count] = self.step_count
            self.hidden_count += 1
        self.step_count += 1


def _named(site: Site, option: int, low: int) -> tuple[int, int]:
    if site.wide or len(site.parts) < 2 or option == site.combinations:
        return option + low, option + low
    codes = site.codes(option)
    return codes[0] + site.parts[0].low, codes[-1] + site.parts[-1].low


# Kernels


def _watch(evidence: Evidence, row: Ints, option: int) -> int:
    """The effort must not tell of the real game's secrets."""
    effort = evidence.game.effort
    watch(evidence.game, evidence.witness, row, option)
    evidence.game.effort = effort
    return evidence.witness.length


def roll(dice: Dice, bound: int) -> int:
    """A number below a bound."""
    dice.drawn += 1
    return below(dice.key, dice.drawn, bound)


def share(dice: Dice) -> float:
    """A number between 0 and 1."""
    dice.drawn += 1
    return fraction(dice.key, dice.drawn)


def copy_row(game: NativeGame, row: Ints, target: Ints) -> None:
    """As much of it as is in use."""
    copy(row, target, game.args_at + row[ARG_COUNT])


def are_alike(game: NativeGame, row: Ints, other: Ints) -> bool:
    """Whether two rows have the same future."""
    at, end = STATE, game.args_at + int(row[ARG_COUNT])
    while at < end and row[at] == other[at]:
        at += 1
    return at == end


def option_range(game: NativeGame, row: Ints) -> int:
    """A waiting row has no option from here on."""
    if row[STOP] == ANY_NUMBER:
        return int(row[game.args_at + 1])
    return int(row[ARG_COUNT] - 1) * (1 if row[STOP] == rows.WEIGHTED else WORD_BITS)


def chance_of(game: NativeGame, row: Ints, option: int) -> float:
    """How likely an option is, if players choose evenly. 0 if it is illegal."""
    words = row[game.args_at + 1 :]
    if rows.TURN <= row[STOP] <= rows.BROKEN or not 0 <= option < option_range(game, row):
        return 0.0
    if row[STOP] == ANY_NUMBER:
        return givens.chance_of_number(words, option)
    if row[STOP] == rows.WEIGHTED:
        total = 0
        for at in range(row[ARG_COUNT] - 1):
            total += words[at]
        return float(words[option] / max(total, 1))
    if words[option // WORD_BITS] >> option % WORD_BITS & 1:
        return 1 / option_count(game, row)
    return 0.0


def drawn_option(game: NativeGame, row: Ints, dice: Dice) -> int:
    """As likely as `chance_of` says, or `UNSEEN` if the row has none."""
    dice.drawn += 1
    if row[STOP] == ANY_NUMBER:
        return givens.drawn_number(row[game.args_at + 1 :], fraction(dice.key, dice.drawn))
    if row[STOP] >= rows.TURN or option_count(game, row) == 0:
        return UNSEEN
    row[rows.DRAWN] = dice.drawn
    return random_option(game, row, dice.key)


def chance_at(evidence: Evidence, step: Ints, row: Ints, option: int) -> float:
    """`chance_of`, for any step."""
    if step[OPTION] == NO_OPTION:
        return float(step[SORT] == EDIT or row[STOP] == rows.TURN)
    return chance_of(evidence.game, row, option)


def take(evidence: Evidence, step: Ints, row: Ints, option: int) -> int:
    """Makes a step that has a chance. Gives where the first sign is that differs from those
    observed, or -1 if none does."""
    words, witness = evidence.words[step[FIRST] :], evidence.witness
    if step[SORT] == EDIT:
        givens.edit(evidence.game, row, words, step[LENGTH], option)
        return -1
    watch(evidence.game, witness, row, option)
    for at in range(min(step[LENGTH], witness.length)):
        if words[at] != witness.signs[at]:
            return at & ~1
    return -1 if step[LENGTH] == witness.length else min(int(step[LENGTH]), witness.length)
