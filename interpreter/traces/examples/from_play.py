"""Writes a stretch of a game as an example that passes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Source
from ruleplay.model import values
from ruleplay.model.setup import Setup
from ruleplay.model.types import PileOf
from ruleplay.runtime import history
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.play import Play
from ruleplay.runtime.view import varies
from ruleplay.sources import loader
from ruleplay.sources.layers import Stack
from ruleplay.syntax.parser import parse_rules
from ruleplay.traces.examples.runner import examples_of, run_example

_MOST_EXPECTED = 8


def example_from(
    play: Play,
    turns: range,
    title: str,
    stack: Stack,
    house_rules: Sequence[Source] = (),
    folder: Path = Path(),
) -> str:
    """For a file in `folder` that has the rules of `stack`. The play has `house_rules` besides.

    `given` lines arrange the position before the turns. Where they cannot say all that matters
    of it, the example has the game from its beginning.
    """
    moments = history.moments(play.last)
    set_up = [one for one in moments if not one.position.turns]
    before = [one for one in moments if one.position.turns < turns.start]
    stretch = [one for one in moments if one.position.turns in turns]
    if not before or not any(one.site for one in stretch):
        raise error("bad-request.desk-no-moves", None)
    end = _at_next_choice(play.at(stretch[-1]))
    expected = [*_expectations(before[-1], end)]
    inputs = [*_inputs(play, stretch)]
    arranged = [*_inputs(play, set_up), *_givens(play, set_up[-1], before[-1], stretch[0])]
    whole = [*_inputs(play, before)]
    for opening in (arranged, whole) if turns.start > 1 else (whole,):
        body = [*opening, *inputs, *expected]
        home = (stack[-1].source.path or Path()).parent
        with suppress(RuleplayError):
            _run(stack, _text(play, title, house_rules, home, body))
            return _text(play, title, house_rules, folder, body)
    raise error("bad-request.desk-example", None)


def _at_next_choice(play: Play) -> Play:
    """Where an `expect` is judged."""
    play.release()
    while len(play.legal) == 1:
        play.answer(play.legal[0])
    return play


def _text(
    play: Play, title: str, house_rules: Sequence[Source], folder: Path, body: list[str]
) -> str:
    named = [loader.reference_to(rule, folder) for rule in house_rules]
    return "\n  ".join([f"example {values.quote(title)}:", *_header(play, named), *body]) + "\n"


def _header(play: Play, house_rules: Sequence[str]) -> Iterator[str]:
    game = play.game.compiled
    if game.tree.variant:
        yield f"variant {game.tree.variant}"
    yield from (f"with {rule}" for rule in house_rules)
    for name in play.game.setup.settings:
        yield f"set {name} = {game.options[name].text}"
    yield f"players {', '.join(game.players.texts)}"


def _inputs(play: Play, moments: Sequence[Moment]) -> Iterator[str]:
    """Cards that go to one place in a row share a line."""
    lines: list[str] = []
    for moment in moments:
        if moment.site or moment.kind is MomentKind.GIVEN:
            line = history.heading(play.game.compiled, moment)
            head, _, value = line.partition(": ")
            if head.startswith("deal ") and lines and lines[-1].startswith(f"{head}: "):
                if len(lines[-1] + value) < 96:
                    lines[-1] += f", {value}"
                    continue
            lines.append(line)
    yield from lines


def _changes(play: Play, old: Moment, new: Moment, shown_only: bool) -> Iterator[tuple[str, str]]:
    """The places that differ, with their new values. An undecided card cannot be written."""
    for attribute in play.game.compiled.attributes:
        if (
            attribute.address is None
            or attribute.per_turn
            or (shown_only and not varies(attribute))
        ):
            continue
        for index in range(attribute.count):
            words = attribute.words(new.position.state, index)
            if words != attribute.words(old.position.state, index):
                data = values.decode(attribute.type, words)
                is_undecided = isinstance(data, tuple) and None in data
                if not (isinstance(attribute.type, PileOf) and (shown_only or is_undecided)):
                    yield attribute.path(index), values.show(attribute.type, words)


def _givens(play: Play, set_up: Moment, start: Moment, turn: Moment) -> Iterator[str]:
    for path, value in _changes(play, set_up, start, shown_only=False):
        yield f"given {path} = {value}"
    yield f"given active = {play.game.compiled.players.texts[turn.subject]}"


def _expectations(start: Moment, end: Play) -> Iterator[str]:
    changes = [*_changes(end, start, end.last, shown_only=True)]
    yield from (f"expect {path} is {value}" for path, value in changes[:_MOST_EXPECTED])
    names, result = end.game.compiled.players.texts, end.result
    if result is None:
        yield f"expect active is {names[end.active]}"
    elif result.ending == "draw":
        yield "expect game ends in a draw"
    elif result.winners[1:]:
        yield f"expect {{{', '.join(names[seat] for seat in result.winners)}}} win"
    elif result.winners:
        yield f"expect {names[result.winners[0]]} wins"
    else:
        yield "expect game ends in a loss"


def _run(stack: Stack, text: str) -> None:
    source = Source(stack[-1].source.name, text, stack[-1].source.path)
    (example,) = examples_of(stack[-1]._replace(tree=parse_rules(source)))
    if problems := run_example(stack, example, Setup()).problems:
        raise RuleplayError(*problems)
