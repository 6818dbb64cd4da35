"""Finds where a trace has really gone wrong, and what else is wrong after that.

A line that does not fit may be the victim of an earlier slip. So small edits are tried in the lines
up to it, and the one after which the trace can be followed furthest is taken for the cause. A
later slip is reported only if it remains whatever should have stood in the earlier places.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum, auto
from itertools import islice
from typing import NamedTuple

from ruleplay.diagnostics.record import Diagnostic, RuleplayError, diagnostic
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.translation import folded
from ruleplay.runtime.play import GameFault, Play
from ruleplay.syntax import tree as syntax
from ruleplay.traces import mismatches
from ruleplay.traces.lines import EffectLine, Gap, InputLine, value_of
from ruleplay.traces.typed.probe import Outcome, Probe, furthest

MOST_SLIPS = 20
_INPUTS_BACK = 30
_LONGEST_TURN = 40
_NEAREST = 4
_CONVINCING, _CONVINCING_IF_RARE = 3, 10
"""So many inputs past the line that did not fit show that an edit has mended it."""
_EFFORT_AN_EDIT, _EFFORT_A_TURN, _EFFORT_TO_BE_SURE, _EFFORT = 250, 800, 3_000, 20_000
"""In lines tried. The same trace always gets the same report."""

Steps = list[syntax.Node]


class Cause(StrEnum):
    """The last part of its wording's key."""

    ITSELF = auto()
    DOUBLED = auto()
    DOUBLED_LINES = auto()
    LINE = auto()
    SWAPPED = auto()
    EXTRA = auto()
    TURN = auto()
    SWAPPED_TURNS = auto()
    LINES = auto()
    VALUE = auto()


_RARE = (Cause.SWAPPED_TURNS, Cause.EXTRA, Cause.LINES, Cause.VALUE)


class _Edit(NamedTuple):
    cause: Cause
    place: Probe
    """Before the first line that it changes."""
    steps: Steps
    other: syntax.Node | None = None
    """A second line that has a part in it."""


class Slips(NamedTuple):
    """In the order of their lines."""

    found: list[Diagnostic]
    unchecked: syntax.Node | None
    """After this line the game could not be followed."""


def find_slips(play: Play, steps: syntax.Nodes, misspelt: Sequence[Diagnostic]) -> Slips:
    """`misspelt` has what is wrong with single lines, whatever happens in the game."""
    search, start = _Search(_inputs_with(misspelt, steps)), Probe(play, steps)
    known = {one.line for one in misspelt}
    found: list[Diagnostic] = []
    outcome, edited = furthest(start, start.steps, _EFFORT_TO_BE_SURE), None
    miscounted: set[str] = set()
    is_guessed = False
    while outcome.left and outcome.problem and outcome.is_certain and len(found) < MOST_SLIPS:
        line, problem = outcome.probe.steps[outcome.probe.at], outcome.problem.diagnostics[0]
        if isinstance(outcome.problem, GameFault) or problem.code not in mismatches.KINDS:
            break
        is_known = line.span.line in known
        best = [] if problem.code == "surplus-input" else search.best(outcome, is_known)
        if isinstance(line, syntax.ChangeLine) and (not best or best[0][0].cause is Cause.ITSELF):
            if folded(line.place.span.text) in miscounted:
                break  # At the table they went on from the wrong value.
            miscounted.add(folded(line.place.span.text))
        if not best and is_guessed:
            break  # The cause that was found for an earlier slip may have been the wrong one.
        if not is_known:
            found.append(_worded([edit for edit, _ in best], problem) if best else problem)
        if not best:
            return Slips(found, None if problem.code == "surplus-input" else _unless_last(outcome))
        edit, outcome = best[0]
        is_guessed |= edit.cause is not Cause.ITSELF
        if edited is None or edit.place.at < edited.at:
            edited = start if any(isinstance(one, Gap) for one in steps) else edit.place
        if outcome.left:
            outcome = search.run(edited, outcome.probe.steps, _EFFORT_TO_BE_SURE)
        if not any(isinstance(one, Gap) for one in outcome.probe.steps[: outcome.probe.at]):
            edited = None
    return Slips(found, outcome.probe.steps[outcome.probe.at - 1] if outcome.left else None)


def _inputs_with(misspelt: Sequence[Diagnostic], steps: syntax.Nodes) -> set[syntax.Node]:
    spans, rows = {one.span for one in misspelt}, {one.line for one in misspelt}
    inputs = (line for line in steps if isinstance(line, InputLine) and line.span.line in rows)
    return {line for line in inputs if any(part.span in spans for part in syntax.walk(line))}


def _unless_last(outcome: Outcome) -> syntax.Node | None:
    return outcome.probe.steps[outcome.probe.at] if outcome.left > 1 else None


class _Search:
    def __init__(self, misspelt: set[syntax.Node]) -> None:
        self._effort, self._misspelt = _EFFORT, misspelt

    def run(self, start: Probe, steps: Steps, budget: int) -> Outcome:
        outcome = furthest(start, steps, min(budget, max(self._effort, 0)))
        self._effort -= outcome.effort
        return outcome

    def best(self, stuck: Outcome, is_misspelt: bool) -> list[tuple[_Edit, Outcome]]:
        """The edit that mends a line best, and those of its sort that do as well."""
        best: list[tuple[_Edit, Outcome]] = []
        for edit in _own_edits(stuck, is_misspelt) if is_misspelt else self._edits(stuck):
            is_rival = bool(best) and edit.cause is best[0][0].cause
            if self._effort < 0 or (best and not best[0][1].left and not is_rival):
                break
            budget = _EFFORT_A_TURN if edit.cause is Cause.TURN else _EFFORT_AN_EDIT
            steps = edit.steps
            if self._misspelt and not is_misspelt:  # They must not hide how far an edit leads.
                steps = [Gap(one.span, 1, 1) if one in self._misspelt else one for one in steps]
            outcome = self.run(edit.place, steps, budget)
            if outcome.left and not _mends(edit.cause, stuck, outcome, is_misspelt):
                continue
            if not best or outcome.left < best[0][1].left:
                best = [(edit, outcome)]
            elif outcome.left == best[0][1].left and is_rival:
                best.append((edit, outcome))
            if not outcome.left and edit.cause is Cause.ITSELF:
                break
        return best

    def _edits(self, stuck: Outcome) -> Iterator[_Edit]:
        """The likeliest sort first, and of each sort the nearest."""
        places = [*_places(stuck.probe)]
        inputs = [one for one in places if isinstance(one.steps[one.at], InputLine)]
        for one in places:
            yield from _doubles(one)
        yield from _own_edits(stuck, False)
        for one in places:
            yield _Edit(Cause.LINE, one, _with_gap(one, 1, 1))
        for one in inputs:
            middle, *ends = islice(_ends(one), 2)
            for end in ends:
                yield _swapped(Cause.SWAPPED, one, middle, end)
        turns = [one for one in places if _begins_turn(one)]
        for one in turns:
            with_turn = _with_gap(one, 1, _LONGEST_TURN, is_turn=True)
            yield _Edit(Cause.TURN, one, with_turn)
            if isinstance(one.steps[one.at], syntax.TurnHeading):
                yield _Edit(Cause.TURN, one, _renumbered(with_turn, one.at, 1))
        for one in turns:
            yield from self._swapped_turns(one)
        for one in inputs:
            yield _Edit(Cause.EXTRA, one, _without(one, next(_ends(one))))
        for one in places[:_NEAREST]:
            yield _Edit(Cause.LINES, one, _with_gap(one, 2, 3))
        for one in inputs:
            if one is not stuck.probe:
                yield _Edit(Cause.VALUE, one, _replaced(one))

    def _swapped_turns(self, place: Probe) -> Iterator[_Edit]:
        """Wherever the lines of a whole turn fit here, they change places with those above."""
        steps, at = place.steps, place.at
        for middle in islice(_ends(place), _LONGEST_TURN // 2):
            moved = steps[:at] + steps[middle : middle + 4 * _LONGEST_TURN]
            reached = [*_back_from(self.run(place, moved, 2).probe)][::-1]
            later = (one for one in reached if one.input_turn > place.input_turn)
            ends = (
                one.at
                for one in later
                if not (moved[one.at :] and isinstance(moved[one.at], EffectLine))
                and (_begins_turn(one) or one.play.result)
            )
            for end in islice(ends, 3):
                yield _swapped(Cause.SWAPPED_TURNS, place, middle, middle + end - at)


def _mends(cause: Cause, stuck: Outcome, outcome: Outcome, is_misspelt: bool) -> bool:
    """Whether an edit leads far enough past the line that did not fit to be no accident."""
    passed = stuck.probe.steps[stuck.probe.at :][: max(stuck.left - outcome.left, 0)]
    if cause is Cause.ITSELF:
        return len(passed) > (not is_misspelt)
    inputs = {line.span.line for line in passed if isinstance(line, InputLine)}
    return len(inputs) > (_CONVINCING_IF_RARE if cause in _RARE else _CONVINCING)


def _back_from(probe: Probe | None) -> Iterator[Probe]:
    while probe:
        yield probe
        probe = probe.before


def _places(stuck: Probe) -> Iterator[Probe]:
    """Before each line in which the cause may be, from the nearest to an earlier slip."""
    inputs = 0
    for probe in _back_from(stuck):
        line = probe.steps[probe.at]
        inputs += isinstance(line, InputLine)
        if inputs > _INPUTS_BACK or isinstance(line, Gap):
            return
        if probe is stuck or not isinstance(line, EffectLine) or _follows_no_input(probe):
            yield probe


def _follows_no_input(probe: Probe) -> bool:
    """Whether an effect may be that of an input which has no line."""
    with suppress(GameFault):
        return probe.waiting().play.last is not probe.play.last
    return False


def _begins_turn(probe: Probe) -> bool:
    with suppress(GameFault):
        return probe.waiting().begins_turn
    return False


def _ends(place: Probe) -> Iterator[int]:
    """Of each line from here on, with the effects under it."""
    steps = place.steps
    yield from (n for n in range(place.at + 1, len(steps)) if not isinstance(steps[n], EffectLine))
    yield len(steps)


def _with_gap(place: Probe, least: int, most: int, is_turn: bool = False) -> Steps:
    steps, at = place.steps, place.at
    return [*steps[:at], Gap(steps[at].span, least, most, is_turn), *steps[at:]]


def _without(place: Probe, end: int) -> Steps:
    return place.steps[: place.at] + place.steps[end:]


def _replaced(place: Probe, option: int | None = None) -> Steps:
    steps, at = place.in_order, place.at
    return [*steps[:at], Gap(steps[at].span, 1, 1, False, option), *steps[at + 1 :]]


def _swapped(cause: Cause, place: Probe, middle: int, end: int) -> _Edit:
    steps, at = place.steps, place.at
    swapped = steps[:at] + steps[middle:end] + steps[at:middle] + steps[end:]
    return _Edit(cause, place, swapped, steps[middle])


def _renumbered(steps: Steps, start: int, by: int) -> Steps:
    return steps[:start] + [
        line.but(number=line.number.but(value=line.number.value + by))
        if isinstance(line, syntax.TurnHeading)
        else line
        for line in steps[start:]
    ]


def _own_edits(stuck: Outcome, is_misspelt: bool) -> Iterator[_Edit]:
    """Those by which the line that does not fit is itself the slip."""
    assert stuck.problem
    place, line = stuck.probe, stuck.probe.steps[stuck.probe.at]
    is_wrong = is_misspelt or stuck.problem.diagnostics[0].code == "illegal-move"
    if isinstance(line, InputLine):
        option = _option_in(place, line)
        if is_wrong or option is not None:
            yield _Edit(Cause.ITSELF, place, _replaced(place, option))
    if is_wrong or not isinstance(line, InputLine):
        yield _Edit(Cause.ITSELF, place, _without(place, place.at + 1))
    if isinstance(line, syntax.TurnHeading):
        with suppress(GameFault):
            by = place.waiting().play.turns - line.number.value
            yield _Edit(Cause.ITSELF, place, _renumbered(place.steps, place.at, by))


def _option_in(place: Probe, line: InputLine) -> int | None:
    """If a line's value is one that the game waits for, only the name before it is wrong."""
    with suppress(RuleplayError):
        play = place.waiting().play
        if (option := play.option_meant(value_of(line)[0])) in play.legal:
            return option
    return None


def _doubles(place: Probe) -> Iterator[_Edit]:
    """Lines from here on that repeat those just above them, as they were typed."""
    steps, at = place.steps, place.at
    above = sorted(steps[max(at - 4 * _LONGEST_TURN, 0) : at], key=lambda one: one.span.line)
    for size in range(1, min(len(above), len(steps) - at) + 1):
        again = steps[at : at + size]
        if all(map(_say_the_same, above[-size:], again)):
            is_one = again[0].span.line == again[-1].span.line
            cause = Cause.DOUBLED if is_one else Cause.DOUBLED_LINES
            yield _Edit(cause, place, _without(place, at + size), above[-size])


def _say_the_same(one: syntax.Node, other: syntax.Node) -> bool:
    return type(one) is type(other) and one.span.text.split() == other.span.text.split()


def _worded(edits: list[_Edit], problem: Diagnostic) -> Diagnostic:
    """The edits do equally well, and the nearest comes first."""
    cause = edits[0].cause
    edit = edits[-1] if cause is Cause.DOUBLED_LINES else edits[0]
    if cause is Cause.ITSELF or (cause is Cause.VALUE and edits[1:]):
        return problem
    steps, at, play = edit.place.steps, edit.place.at, edit.place.waiting().play
    if cause is Cause.VALUE:
        return problem.also(edit.steps[at].span, Phrase("slip/other-value"))
    found = diagnostic(
        f"unexpected-input.{cause.replace('_', '-')}",
        steps[at].span,
        Phrase("slip/as-it-stands", line=problem.line, refusal=Phrase(problem.key, **problem.facts))
        if problem.code == "illegal-move"
        else "",
        other=edit.other and edit.other.span.line,
        last=steps[at + max(len(steps) - len(edit.steps), 1) - 1].span.line,
        turn=play.turns,
        player=play.game.players[play.active],
        hint=mismatches.waiting_in(play),
    )
    furthest_up = edits[-1].place.steps[edits[-1].place.at].span
    if not edit.other and furthest_up.line < steps[at].span.line:
        label = "slip/or-here" if cause is Cause.EXTRA else "slip/or-from-here"
        found = found.also(furthest_up, Phrase(label))
    if not edit.other and (problem.line or 0) > steps[at].span.line:
        found = found.also(problem.span, Phrase("slip/shows-here"))
    return found
