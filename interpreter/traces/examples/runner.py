"""Runs the examples in rule files."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum, auto
from typing import NamedTuple

import attrs

from ruleplay.compiler.check.survey import Survey
from ruleplay.compiler.compose import compose
from ruleplay.compiler.driver import seat_players
from ruleplay.compiler.variants import variants_of
from ruleplay.diagnostics.record import Diagnostic, RuleplayError, UsageError
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import Moment
from ruleplay.runtime.play import GameFault, Play
from ruleplay.sources.layers import Layer, Stack
from ruleplay.syntax import tree as syntax
from ruleplay.traces.examples.expectations import ExampleFollower
from ruleplay.traces.read import Script, script_of
from ruleplay.traces.replay import start_for


class Status(StrEnum):
    """Whether an example holds."""

    PASSED = auto()
    FAILED = auto()
    CHANGED = auto()  # it holds in its own file, but not with the rest


class Outcome(NamedTuple):
    """What came of one example."""

    example: syntax.Example
    status: Status
    problems: tuple[Diagnostic, ...]
    play: Play | None
    inherited: bool = False
    """Whether it is an example of a file that another one extends."""
    refusals: frozenset[Span] = frozenset()
    """Each `must` and `prefer` that one of its `refuse` lines ran into."""
    worked_out: frozenset[int] = frozenset()
    """The notes of the definitions that its `expect` lines used."""
    judged: tuple[tuple[syntax.Node, Moment], ...] = ()
    """Each of its `expect` lines, with the moment at which it held."""
    changed_by: Layer | None = None
    """The file from which on it no longer holds; None if it is an option that the caller sets."""


def _script(example: syntax.Example) -> Script:
    return script_of(example.span.source, example.lines)


def _game(stack: Stack, scripts: Sequence[Script], extra: Setup, marks: bool) -> Game:
    """One game for examples that all ask for the same rules and players."""
    first = scripts[0]
    setup = first.setup._replace(settings={**extra.settings, **first.setup.settings})
    lines = tuple(line for script in scripts for line in script.steps)
    return Game(first.with_house_rules(stack), setup, lines, marks)


def run_example(
    stack: Stack,
    example: syntax.Example,
    extra: Setup,
    marks: bool = False,
    game: Game | None = None,
) -> Outcome:
    """One example under these files. `extra` has the options that the caller sets, and `game`
    may be one that was compiled with the example's lines."""
    follower = None
    try:
        script = _script(example)
        play = start_for(script, game or _game(stack, [script], extra, marks))
        follower = ExampleFollower(play, script.steps)
        follower.follow_all()
    except UsageError:
        raise
    except GameFault as fault:
        steps = follower.steps[: follower.at + 1] if follower else ()
        place = steps[-1].span if steps else example.title.span
        problems = fault.also(place, Phrase("expect/this-far")).diagnostics
        problems = tuple(_with_givens(problem, steps) for problem in problems)
        return Outcome(example, Status.FAILED, problems, fault.play)
    except RuleplayError as problem:
        return Outcome(
            example, Status.FAILED, problem.diagnostics, follower.play if follower else None
        )
    refusals, worked_out = frozenset(follower.refusals), frozenset(follower.worked_out)
    judged = tuple(follower.judged)
    return Outcome(example, Status.PASSED, (), follower.play, False, refusals, worked_out, judged)


def _with_givens(problem: Diagnostic, steps: Sequence[syntax.Node]) -> Diagnostic:
    """An `always` is often broken by a `given` for something that it names."""
    if problem.code != "broken-always" or not problem.span:
        return problem
    named, found = set(re.findall(r"\w+", problem.span.whole_text)), problem
    for line in (line for line in steps if isinstance(line, syntax.Given)):
        if any(name.lstrip(".") in named for name in Survey(line).assigned()):
            advice = (*problem.advice, Phrase("hint/given-keeps-nothing-in-step"))
            found = attrs.evolve(found, advice=advice)
            found = found.also(line.span, Phrase("label/given-changes-only-this"))
    return found


def _run_all(
    stack: Stack, examples: Sequence[syntax.Example], extra: Setup, marks: bool
) -> dict[syntax.Example, Outcome]:
    """Compiling takes far longer than playing, so examples with equal headers share a game."""
    alike: dict[Hashable, dict[syntax.Example, Script]] = defaultdict(dict)
    for example in examples:
        with suppress(RuleplayError):
            script = _script(example)
            alike[script.source, repr(script.header)][example] = script
    games: dict[syntax.Example, Game] = {}
    for group in alike.values():
        # After a mistake each is compiled alone, so that the mistake is charged to its example.
        with suppress(RuleplayError):
            games |= dict.fromkeys(group, _game(stack, [*group.values()], extra, marks))
    return {one: run_example(stack, one, extra, marks, games.get(one)) for one in examples}


def _own_stack(stack: Stack, layer: Layer) -> Stack:
    return tuple(other for other in stack if other.source in (*layer.ancestors, layer.source))


def top_layers(stack: Stack) -> list[Layer]:
    """The files that no other one extends: the game itself, or else its house rules."""
    return [one for one in stack if not any(one.source in other.ancestors for other in stack)]


def examples_of(layer: Layer) -> list[syntax.Example]:
    """Those of one file."""
    return [node for node in layer.tree.declarations if isinstance(node, syntax.Example)]


def _is_wanted(example: syntax.Example, own: Stack, stack: Stack, extra: Setup) -> bool:
    """Whether an example is for a variant that can be played, and for the players asked for."""
    named = [line.name.text for line in example.lines if isinstance(line, syntax.UseVariant)]
    variant = next(iter(named or variants_of(own)), None)
    playable = [extra.variant] if extra.variant else variants_of(stack)
    if variant in variants_of(own) and variant not in playable:
        return False
    if extra.players is None:
        return True
    asked = extra.players if isinstance(extra.players, int) else len(extra.players)
    seatings = [len(line.names) for line in example.lines if isinstance(line, syntax.Seating)]
    if seatings:
        return seatings[0] == asked
    return asked == len(seat_players(compose(own), None, None))


def _changed_by(example: syntax.Example, own: Stack, stack: Stack, set_too: bool) -> Layer | None:
    """Takes the files off again, from the top, until the example holds."""
    others, cause = [layer for layer in stack if layer not in own], None
    if not set_too:
        cause = others.pop()
    while others:
        fewer = tuple(layer for layer in stack if layer in own or layer in others)
        if not run_example(fewer, example, Setup()).problems:
            break
        cause = others.pop()
    return cause


def run_examples(stack: Stack, extra: Setup, marks: bool = False) -> Iterator[Outcome]:
    """The examples of every file, but for those of other variants and numbers of players."""
    for layer in stack:
        own = _own_stack(stack, layer)
        wanted = [one for one in examples_of(layer) if _is_wanted(one, own, stack, extra)]
        outcomes = _run_all(stack, wanted, extra, marks)
        if len(own) < len(stack) or extra.settings:
            failed = [example for example in wanted if outcomes[example].problems]
            for example, alone in _run_all(own, failed, Setup(), marks=False).items():
                if not alone.problems and outcomes[example].problems[0].code == "player-count":
                    del outcomes[example]
                    continue
                if not alone.problems:
                    cause = _changed_by(example, own, stack, bool(extra.settings))
                    alone = outcomes[example]._replace(status=Status.CHANGED, changed_by=cause)
                outcomes[example] = alone
        inherited = layer not in top_layers(stack)
        yield from (outcome._replace(inherited=inherited) for outcome in outcomes.values())
