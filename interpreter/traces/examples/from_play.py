"""Writes a stretch of a game as an example that passes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Source
from ruleplay.model import piles, values
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.setup import Setup
from ruleplay.model.types import PileOf, Type
from ruleplay.runtime import history, notation
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.play import Play
from ruleplay.runtime.view import varies
from ruleplay.sources import loader
from ruleplay.sources.layers import Stack
from ruleplay.syntax.parser import parse_rules
from ruleplay.traces.examples.runner import examples_of, run_example

_MOST_EXPECTED = 10
_MOST_CARDS = 6
"""Of a larger pile only the size is expected."""


def turns_played(play: Play) -> range:
    """All that have begun, but for a last one that still waits for its first input."""
    is_fresh = play.site is not None and play.last.kind is MomentKind.TURN
    return range(1, play.turns + 1 - is_fresh)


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
    if not before or not any(turn in turns for turn in turns_played(play)):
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
    written = (one for one in moments if one.site or one.kind is MomentKind.GIVEN)
    lines = (notation.heading(play.game.compiled, one) for one in written)
    for head, alike in groupby(lines, lambda line: line.partition(": ")[0]):
        if head.startswith("deal "):
            yield f"{head}: {', '.join(line.removeprefix(f'{head}: ') for line in alike)}"
        else:
            yield from alike


def _changes(play: Play, old: Moment, new: Moment) -> Iterator[tuple[Attribute, str, Words]]:
    """The lasting places that differ, with their new values."""
    for attribute in play.game.compiled.attributes:
        if attribute.address is not None and not attribute.per_turn:
            for index in range(attribute.count):
                words = attribute.words(new.position.state, index)
                if words != attribute.words(old.position.state, index):
                    yield attribute, attribute.path(index), words


def _is_undecided(of: Type, words: Words) -> bool:
    """Such a card cannot be written."""
    return isinstance(of, PileOf) and None in piles.cells(of, words)


def _givens(play: Play, set_up: Moment, start: Moment, turn: Moment) -> Iterator[str]:
    for attribute, path, words in _changes(play, set_up, start):
        if not _is_undecided(attribute.type, words):
            yield f"given {path} = {values.show(attribute.type, words)}"
    yield f"given active = {play.game.compiled.players.texts[turn.subject]}"


def _expectations(start: Moment, end: Play) -> Iterator[str]:
    changes = [one for one in _changes(end, start, end.last) if varies(one[0])]
    changes.sort(key=lambda one: isinstance(one[0].type, PileOf))
    for attribute, path, words in changes[:_MOST_EXPECTED]:
        of = attribute.type
        size = history.size(of, words)
        if isinstance(of, PileOf) and (_is_undecided(of, words) or not 0 < size <= _MOST_CARDS):
            yield f"expect count({path}) is {size}"
        else:
            yield f"expect {path} is {values.show(of, words)}"
    names, result = end.game.compiled.players.texts, end.result
    if result is None:
        yield f"expect active is {names[end.active]}"
    elif result.winners[1:]:
        yield f"expect {{{', '.join(names[seat] for seat in result.winners)}}} win"
    elif result.winners:
        yield f"expect {names[result.winners[0]]} wins"
    else:
        yield f"expect game ends in a {result.ending}"


def _run(stack: Stack, text: str) -> None:
    source = Source(stack[-1].source.name, text, stack[-1].source.path)
    (example,) = examples_of(stack[-1]._replace(tree=parse_rules(source)))
    if problems := run_example(stack, example, Setup()).problems:
        raise RuleplayError(*problems)
