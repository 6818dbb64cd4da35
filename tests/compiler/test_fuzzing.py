"""No input gives a traceback, and whatever `check` accepts runs alike on both executors."""

import re
from contextlib import suppress
from itertools import product

import pytest

from ruleplay import RuleplayError, replay
from ruleplay.compiler.validate import validate
from ruleplay.diagnostics.spans import Source
from ruleplay.machine.native.playouts import Playouts
from ruleplay.machine.playouts import PythonPlayouts
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import GameFault
from ruleplay.runtime.transcript import trace_text
from ruleplay.syntax.parser import parse_rules, parse_trace, parse_values
from tests.compiler import generated
from tests.helpers import stack_from

MAX_TURNS = 5
HOST = generated.PRELUDE + "event jump(n: Number):\n  on landing: active wins\n"
TURN = "turn:\n  roll d\n  move active.pawn for d steps\n"


def seeds(count):
    """That many for every run, and twenty times as many for `make test-slow`."""
    more = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(count, 20 * count)]
    return pytest.mark.parametrize("seed", [*range(count), *more])


def assert_well_formed(diagnostics):
    assert diagnostics
    for found in diagnostics:
        assert not re.search("[\0-\x08\x0b-\x1f\x7f-\x9f]", str(found))
        for span in filter(None, [found.span, *(span for span, _ in found.related)]):
            assert 1 <= span.column <= len(span.source.lines[span.line - 1]) + 1


def accepted(text):
    """The stack, if `check` finds no error."""
    try:
        stack = stack_from(text)
        found = validate(stack, Setup())
    except RuleplayError as problem:
        assert_well_formed(problem.diagnostics)
        return None
    if found:
        assert_well_formed(found)
    return None if any(one.severity == "error" for one in found) else stack


def assert_runs(stack, players, native):
    game = Game(stack, Setup(players=players))
    for index in range(3):
        try:
            play = game.start(0, index, MAX_TURNS)
            while play.next and len(play.trace()) < 3000:
                play.step()
        except GameFault as fault:
            assert_well_formed(fault.diagnostics)
        else:
            play.view(0)
            if index == 0 and not play.next:
                assert replay(trace_text(play, with_rules=True)).divergence is None
    if native:
        engines = [engine(game.compiled.program, {}) for engine in (Playouts, PythonPlayouts)]
        for index in range(10):
            one, other = (e.play(0, range(index, index + 1), MAX_TURNS).results for e in engines)
            assert one.tolist() == other.tolist()


@seeds(15)
def test_junk_is_refused_with_a_place(seed):
    for parse, more in product((parse_rules, parse_trace, parse_values), range(10)):
        try:
            parse(Source("junk", generated.junk(10 * seed + more)))
        except RuleplayError as problem:
            assert_well_formed(problem.diagnostics)


@seeds(25)
def test_any_declarations_are_checked(seed):
    if stack := accepted(HOST + TURN + generated.sentence(seed, "rule_file", length=seed % 20)):
        assert_runs(stack, None, native=False)


@seeds(25)
def test_any_trace_is_followed_or_refused(seed):
    header = ["game pig\n", "game kuhn-poker\nplayers x, p\n", ""][seed % 3]
    with suppress(RuleplayError):
        found = replay(header + generated.sentence(seed, "trace_file", length=seed % 15) + "\n")
        assert found.divergence is None or str(found.divergence.diagnostic)


@seeds(25)
def test_accepted_games_run_on_both_executors(seed):
    if stack := accepted(generated.game(seed)):
        assert_runs(stack, 1 + seed % 3, native=seed % 4 == 0)


def test_the_generator_reaches_past_the_checker():
    assert sum(accepted(generated.game(seed)) is not None for seed in range(20)) >= 8
