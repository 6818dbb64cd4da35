"""`given` lines as edits of a row, with a hidden input for each secret that they may have set.

A seat is not told which secrets are named. So it takes any to have kept its value or got another,
and the cards that it does not see to have been dealt anew.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleplay.analysis.bots.guesses.witness import SMALLEST_POOL
from ruleplay.analysis.bots.native_game import NativeGame
from ruleplay.machine.instructions import WORD_BITS, State
from ruleplay.machine.native import rows
from ruleplay.machine.native.kernels import Ints
from ruleplay.machine.native.rows import ARG_COUNT, STATE, STOP
from ruleplay.model import piles
from ruleplay.model.attributes import Attribute, Sight
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import NONE, Kind, ListOf, Number, Optional, PileOf, SetOf, bounds, core
from ruleplay.runtime.audiences import places_seen
from ruleplay.runtime.history import UNSEEN, Glimpse, Moment, Slot, addresses_of
from ruleplay.runtime.observation import observe

ANY_NUMBER = rows.BROKEN + 1
"""A stop. Its args after the first: how many options there are, the one that changes nothing, and
the first of the `SMALLEST_POOL` that are at all likely."""
_FAR_FETCHED = 1e-6

_WRITE, _OFFER_OLD, _CLEAR_BEYOND, _ADD_SHIFTED, _FLIP, _INCLUDE, _COUNT = range(7)
"""An edit is some of these, each with a column and two numbers. `edit` says what they do."""
_Words = list[int]


class Edit(NamedTuple):
    """One step of a guess."""

    words: _Words
    is_hidden: bool = False
    low: int = 0
    kind: Kind | None = None


def edits(game: Compiled, seat: int, lines: Sequence[Moment], guess: State) -> Iterator[Edit]:
    """What a seat can make of some lines in a row. `guess` is a state from before them."""
    assert lines[0].previous
    before, after = lines[0].previous.position.state, lines[-1].position.state
    seen = [observe(game, line, seat) for line in lines]
    in_sight, was_in_sight = ({*places_seen(game, seat, state)} for state in (after, before))
    changing = [place for place in places_seen(game, None) if place[0].address is not None]
    secrets = [place for place in changing if place not in in_sight]
    unseen = {at for place in secrets for at in addresses_of(place)}
    shown = {at for place in in_sight - was_in_sight for at in addresses_of(place)}
    shown |= {at for at, word in enumerate(after) if word != before[at]} - unseen
    yield Edit([word for at in sorted(shown) for word in _write(STATE + at, after[at])])
    glimpses = {glimpse.place: glimpse for one in seen for glimpse in one.glimpses}
    pool = STATE + game.program.state_size + 1
    hidden_piles = [glimpses[p] for p in secrets if p in glimpses and _is_pile(p)]
    for item in dict.fromkeys(core(one.place[0].type) for one in hidden_piles):
        pack = [place for place in changing if _is_pile(place) and core(place[0].type) == item]
        cards = Counter[int]()
        for place in pack:
            cards.update(_cards(place, guess))
            cards.subtract(_cards(place, after) if place in in_sight else ())
        yield from _dealt([one for one in hidden_piles if one.place in pack], cards, guess, pool)
    if any(one.given != line.given for one, line in zip(seen, lines, strict=True)):
        for place in secrets:
            size = glimpses[place].size if place in glimpses else None
            yield from () if _is_pile(place) else _any_value(place, size, pool)
    yield Edit([*_write(STOP, rows.TURN), *_write(ARG_COUNT, 1)])


def _is_pile(place: Slot) -> bool:
    return isinstance(place[0].type, PileOf)


def _cards(place: Slot, state: State) -> list[int]:
    of, words = place[0].type, place[0].words(state, place[1])
    assert isinstance(of, PileOf)
    decided = [card for card in piles.cells(of, words) if card is not None]
    return decided + piles.bag(of, words) if of.shuffled else decided


def _write(column: int, *words: int) -> _Words:
    return [n for at, word in enumerate(words) for n in (_WRITE, column + at, word, 0)]


def _offer(pool: int, weights: Sequence[int]) -> Edit:
    stop = *_write(STOP, rows.WEIGHTED), *_write(ARG_COUNT, 1 + len(weights))
    return Edit([*stop, *_write(pool, *weights)])


def _kind(attribute: Attribute) -> Kind | None:
    item = core(attribute.type)
    return item if isinstance(item, Kind) else None


def _dealt(hidden: list[Glimpse], cards: Counter[int], guess: State, pool: int) -> Iterator[Edit]:
    """Piles that cannot be counted come last, and the largest of them takes what is left."""
    cards.subtract(one.top for one in hidden)
    weights = [max(cards[card], 0) for card in range(max(cards, default=0) + 1)]
    yield _offer(pool, weights)
    left, sizes = sum(weights), {one: one.place[0].words(guess, one.place[1])[0] for one in hidden}
    in_order = sorted(hidden, key=lambda one: (one.size is None, sizes[one]))
    for glimpse in in_order:
        pile, of = glimpse.place[0], glimpse.place[0].type
        assert isinstance(of, PileOf)
        top, size = [glimpse.top] * (glimpse.top != UNSEEN), glimpse.size
        if size is None:
            size = of.capacity if glimpse is in_order[-1] else sizes[glimpse]
        count = min(max(size - len(top), 0), left)
        left -= count
        columns = [STATE + at for at in addresses_of(glimpse.place)]
        blank = zip(columns, piles.pack(of, [*top, *[UNSEEN] * count]), strict=True)
        yield Edit([n for column, word in blank for n in _write(column, word)])
        cells = piles.cells(of, pile.words(guess, glimpse.place[1]))
        for cell in range(count):
            word, place = divmod(cell, of.cells_a_word)
            put = [_ADD_SHIFTED, columns[1 + word], 1, place * of.cell_bits]
            if pile.sight is Sight.NOBODY and None in cells:
                bag = columns[1 + of.cell_words]
                put = [_INCLUDE, bag, 0, pile.count] if of.all_different else []
                put = put or [_COUNT, bag, 1, pile.count]
            yield Edit([*put, _COUNT, pool, -1, 1], True, 0, _kind(pile))


def _any_value(place: Slot, size: int | None, pool: int) -> Iterator[Edit]:
    attribute, of = place[0], place[0].type
    columns = [STATE + at for at in addresses_of(place)]
    if (item := core(of)) is None:
        return
    low, high = bounds(item)
    if isinstance(of, SetOf) and size is not None and high - low < SMALLEST_POOL:
        yield Edit([n for column in columns for n in _write(column, 0)])
        yield _offer(pool, [1] * (high - low + 1))
        put = [_INCLUDE, columns[0], low, attribute.count, _COUNT, pool, -1, 1]
        yield from [Edit(put, True, low, _kind(attribute))] * size
    elif isinstance(of, SetOf):
        yield _offer(pool, [high - low + 1, 1])
        for member in range(low, high + 1):
            yield Edit([_FLIP, columns[member // WORD_BITS], 0, member % WORD_BITS], True)
    elif isinstance(of, ListOf):
        length = Number(0, of.capacity) if size is None else Number(size, size)
        yield from _any_number(columns[0], length, None, pool)
        for at, column in enumerate(columns[1:]):
            yield from _any_number(column, Number(low, high), _kind(attribute), pool)
            yield Edit([_CLEAR_BEYOND, column, columns[0], at])
    else:
        may_lack = isinstance(of, Optional) and low == NONE + 1
        yield from _any_number(columns[0], Number(low - may_lack, high), _kind(attribute), pool)


def _any_number(column: int, among: Number, kind: Kind | None, pool: int) -> Iterator[Edit]:
    count = among.high - among.low + 1
    likely = max(0, min(-among.low, count - SMALLEST_POOL))
    stop = *_write(STOP, ANY_NUMBER), *_write(ARG_COUNT, 4), *_write(pool, count, 0, likely)
    yield Edit([*stop, _OFFER_OLD, pool + 1, column, among.low])
    yield Edit([*_write(column, 0), _ADD_SHIFTED, column, among.low, 0], True, among.low, kind)


# Kernels


def edit(game: NativeGame, row: Ints, words: Ints, length: int, option: int) -> None:
    """Makes one, with the option of its hidden input."""
    game.effort += length
    for at in range(0, length, 4):
        op, column, a, b = words[at], words[at + 1], words[at + 2], words[at + 3]
        if op == _WRITE:
            row[column] = a
        elif op == _OFFER_OLD:
            row[column] = row[a] - b
        elif op == _CLEAR_BEYOND:
            row[column] *= row[a] > b
        elif op == _ADD_SHIFTED:
            row[column] += option + a << b
        elif op == _FLIP:
            row[column] ^= option << b
        elif op == _INCLUDE:
            row[column + (option + a) // WORD_BITS * b] |= 1 << (option + a) % WORD_BITS
        else:
            row[column + option * b] += a


def _chance_of_keeping(args: Ints) -> float:
    return 0.5 if 0 <= args[1] < args[0] else 0.0


def chance_of_number(args: Ints, option: int) -> float:
    """At `ANY_NUMBER`."""
    keeping, likely = _chance_of_keeping(args), min(args[0], SMALLEST_POOL)
    fresh = 1.0 if args[2] <= option < args[2] + likely else _FAR_FETCHED
    return float(keeping * (option == args[1]) + (1 - keeping) * fresh / likely)


def drawn_number(args: Ints, share: float) -> int:
    """At `ANY_NUMBER`, for a random number between 0 and 1."""
    keeping = _chance_of_keeping(args)
    if share < keeping:
        return int(args[1])
    return int(args[2]) + int((share - keeping) / (1 - keeping) * min(args[0], SMALLEST_POOL))
