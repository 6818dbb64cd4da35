"""What a seat sees of the notes about cards, looks and sizes, when their args may be unknown."""

from collections.abc import Sequence
from functools import reduce

from ruleplay.machine.executor import Note as Told
from ruleplay.machine.executor import Position
from ruleplay.machine.instructions import Op
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.types import SetOf, Type
from ruleplay.runtime.history import BY_NAME, UNSEEN, Moment, MomentKind, Resized
from ruleplay.runtime.observation import observe
from ruleplay.traces.as_seen.symbolic import Cases, Knowledge, Undecided, Value

KINDS = frozenset(
    {
        NoteKind.MOVED,
        NoteKind.SEEN,
        NoteKind.SHOW,
        NoteKind.SHUFFLED,
        NoteKind.RESET,
        NoteKind.ABILITY,
    }
)
_OPEN = -(1 << 70)
"""Stands for what is not known. It is no number of the machine."""

Sighting = tuple[tuple[object, ...], tuple[int, ...]]
"""An observed note, in a form that means the same in another program of the same rules."""


def sighting(game: Compiled, told: Told) -> Sighting | None:
    """If it is one of these notes."""
    note = game.notes[told[0]]
    if note.kind not in KINDS and not isinstance(told, Resized):
        return None
    return (note.kind, note.name, *(a and a.path() for a in (note.attribute, note.target))), told[
        1:
    ]


def size_of(known: Knowledge, of: Type, words: Sequence[Value]) -> Value:
    """Of a set, a list or a pile."""
    if not isinstance(of, SetOf):
        return known.get(words[0])
    counts = (known.work_out(Op.COUNT, word) for word in words)
    return reduce(lambda one, other: known.work_out(Op.ADD, one, other), counts)


class CardNotes:
    """Those of one run of the machine. With what is `expected`, it learns from that."""

    def __init__(
        self, game: Compiled, seat: int, known: Knowledge, expected: list[Sighting] | None
    ) -> None:
        self._game, self._seat, self._known, self._expected = game, seat, known, expected

    def told(self, number: int, args: Sequence[Value]) -> Told:
        """With a stand-in for each arg that is still unknown."""
        note, known, values = self._game.notes[number], self._known, [*args]
        for at, place in ((0, note.attribute), (2, note.target)):
            if place:
                values[at] = known.one_of(values[at], range(place.count))
        has_viewers = note.kind in (NoteKind.SEEN, NoteKind.SHOW)
        if has_viewers and not isinstance(known.get(values[-1]), int):
            is_viewer = known.holds(known.work_out(Op.AND, values[-1], 1 << self._seat))
            values[-1] = 1 << self._seat + (not is_viewer)
        if self._expected is not None and self._observed([self._numbers(number, values)]):
            numbers = self._next((number,))
            for at, (value, seen) in enumerate(
                zip(values[: len(values) - has_viewers], numbers, strict=False)
            ):
                is_hidden = note.kind is NoteKind.MOVED and (at, seen) in (
                    (1, BY_NAME),
                    (4, UNSEEN),
                )
                if not is_hidden:
                    known.learn(value, seen)
        return self._numbers(number, values)

    def resized(self, number: int, owner: int, of: Type, words: Sequence[Value]) -> list[Told]:
        """Of a set or a list that the seat can only count. `words` are the old and the new."""
        known, half = self._known, len(words) // 2
        sizes = size_of(known, of, words[:half]), size_of(known, of, words[half:])
        if sizes[0] == sizes[1] or known.one_of(known.work_out(Op.EQ, *sizes), (0, 1)):
            return []
        if self._expected is not None:
            for value, seen in zip(
                (owner, *sizes), self._next(Resized(number, 0, 0, 0)), strict=True
            ):
                known.learn(value, seen)
        if (numbers := known.numbers(sizes)) is None:
            raise Undecided
        return [Resized(number, owner, *numbers)]

    def as_seen(self, told: list[Told]) -> list[Told]:
        """All notes of the run, without the cards and the looks that the seat does not see."""
        if self._expected:
            raise Cases
        notes = self._game.notes
        ours = [one for one in told if notes[one[0]].kind in KINDS]
        seen, kept = self._observed(ours)[::-1], []
        if any(_OPEN in one for one in seen):
            raise Undecided
        for one in told:
            if notes[one[0]].kind not in KINDS:
                kept.append(one)
            elif self._observed([one]):
                kept.append(seen.pop()[: len(one)])
        return kept

    def _numbers(self, number: int, values: Sequence[Value]) -> Told:
        return number, *(v if isinstance(v, int) else _OPEN for v in map(self._known.get, values))

    def _observed(self, told: list[Told]) -> list[Told]:
        moment = Moment(None, MomentKind.INPUT, Position(()), told)
        return observe(self._game, moment, self._seat).told if told else []

    def _next(self, told: Told) -> tuple[int, ...]:
        found = sighting(self._game, told)
        if not self._expected or not found or self._expected[0][0] != found[0]:
            raise Cases
        return self._expected.pop(0)[1]
