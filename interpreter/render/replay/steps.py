"""Cuts a game into steps: the set-up, and then each input with what followed from it."""

from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.render.replay.sentences import Reason, Reasons
from ruleplay.render.telling import Teller, settles_a_card, step_lines
from ruleplay.runtime import history
from ruleplay.runtime.history import BREAK, ITSELF, Effect, EffectKind, Moment, MomentKind, Slot
from ruleplay.runtime.observation import observe
from ruleplay.runtime.view import members


class LineKind(StrEnum):
    """Of a line in a trace or in the story of an example, and its class in the style sheets."""

    TURN = auto()
    INPUT = auto()
    EFFECT = auto()
    REFUSAL = auto()
    CLAIM = auto()
    CLOSING = auto()


class Line(NamedTuple):
    """A line of the trace."""

    kind: LineKind
    text: str
    reason: Reason = Reason()
    move: Effect | None = None
    """If it tells of cards that move."""


class Step(NamedTuple):
    """`turn` is 0 for the set-up."""

    turn: int
    moments: list[Moment]
    lines: list[Line]


def steps_of(game: Compiled, last: Moment, seat: int | None) -> list[Step]:
    """A turn's heading shares the step of its first input, unless something happens before.
    Cards that are drawn one after the other share one too."""
    reasons, steps = Reasons(game, seat), [Step(0, [], [])]
    for moment in history.moments(last):
        turn, lines = steps[-1].turn, steps[-1].lines
        draws_on = settles_a_card(moment) and settles_a_card(moment.previous or moment)
        if moment.kind is MomentKind.TURN:
            steps.append(Step(moment.position.turns, [], []))
        elif turn and lines[-1].kind is not LineKind.TURN and not draws_on:
            steps.append(Step(turn, [], []))
        steps[-1].moments.append(moment)
        for line in _lines(game, observe(game, moment, seat), reasons):
            lines = steps[-1].lines
            both = _one_move(game, lines[-1], line) if lines else None
            lines[len(lines) - bool(both) :] = [both or line]
    return steps


def _one_move(game: Compiled, first: Line, second: Line) -> Line | None:
    """Two moves that read the same but for their cards. Which rule made each must not matter."""
    one, other, teller = first.move, second.move, Teller(game)
    if not one or not other or first.reason != second.reason:
        return None
    if teller.effect(one._replace(new=other.new)) != second.text or one.position > 1:
        return None
    both = one._replace(new=one.new + other.new)
    return first._replace(text=teller.effect(both), move=both)


def _lines(game: Compiled, seen: Moment, reasons: Reasons) -> Iterator[Line]:
    effects = list(history.effects(game, seen))
    own = LineKind.TURN if seen.kind is MomentKind.TURN else LineKind.INPUT
    for number, text in step_lines(game, seen):
        if number == ITSELF:
            yield Line(own, text, reasons.of(seen.site, seen) if seen.site else Reason())
        elif number == BREAK:
            yield Line(LineKind.CLOSING, text.removeprefix("# "), Reason())
        else:
            effect = effects[number]
            move = effect if effect.kind is EffectKind.MOVE else None
            yield Line(LineKind.EFFECT, text, reasons.of(effect.note, seen), move)


def ending_reason(game: Compiled, last: Moment, seat: int | None) -> Reason:
    """Of the statement that ended the game, if one did."""
    ends = (note for number, *_ in last.told if (note := game.notes[number]).kind is NoteKind.END)
    return next((Reasons(game, seat).of(note, last) for note in ends), Reason())


def ways(game: Compiled, moments: list[Moment], seat: int | None) -> dict[Slot, list[int]]:
    """For each piece that moves, the fields that it leaves, passes and reaches."""
    found: dict[Slot, list[int]] = {}
    for moment in moments:
        for effect in history.effects(game, observe(game, moment, seat)):
            held = effect.note.attribute
            if held and effect.kind is EffectKind.CHANGE:
                way = found.setdefault((held, effect.owner), members(held.type, effect.old))
                way += [*effect.via, *members(held.type, effect.new)]
    return found
