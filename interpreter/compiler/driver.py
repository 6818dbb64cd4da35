"""From a stack of rule files to a program: compose, check, lower, assemble."""

import unicodedata
from collections.abc import Sequence

from ruleplay.compiler.check import Checker, check
from ruleplay.compiler.check.misspellings import pointed
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.compose import compose
from ruleplay.compiler.lower import Emitter, lower
from ruleplay.compiler.lower.constants import Constants
from ruleplay.compiler.rules import Rules, player_counts
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.assemble import assemble
from ruleplay.model import values
from ruleplay.model.compiled import Compiled
from ruleplay.model.setup import Setup
from ruleplay.model.types import Kind
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax


def compile_game(
    stack: Stack, setup: Setup, lines: syntax.Nodes = (), marks: bool = False
) -> Compiled:
    """`lines` are those of an example to run. With `marks`, every block reports that it ran."""
    rules = compose(stack, setup.variant, setup.variant_at)
    players = seat_players(rules, setup.players, setup.players_at, setup.seat_word)
    try:
        game = check(Checker(rules, players, Constants()), setup.settings, lines)
        if game.errors:
            raise RuleplayError(*game.errors)
    except RuleplayError as problem:
        raise type(problem)(*pointed(stack, problem.diagnostics)) from None
    emitter = Emitter(marks, for_speed=True)
    program = assemble(emitter.code, lower(emitter, game))
    tables = tuple(emitter.sites), tuple(emitter.notes), tuple(emitter.faults)
    return Compiled(game, program, *tables)


def seat_players(
    rules: Rules, players: int | Sequence[str] | None, span: Span | None, word: str = "Player"
) -> Kind:
    """The players as a kind: two if the game allows it, or else the fewest."""
    counts = player_counts(rules)
    if players is None:
        players = 2 if 2 in counts else counts[0]
    count = players if isinstance(players, int) else len(players)
    if count not in counts:
        allowed = (
            Phrase("range/from-to", low=counts[0], high=counts[-1]) if counts[1:] else counts[0]
        )
        problem = error("player-count", span, count=count, allowed=allowed)
        raise problem.also(rules.all(syntax.Players)[0].span, Phrase("label/declared-here"))
    if isinstance(players, int):
        players = [f"{word}{seat + 1}" for seat in range(count)]
    names = [unicodedata.normalize("NFC", name) for name in players]
    way_outs = {
        node.word.text for node in survey(tuple(rules.declarations.values())).all(syntax.WayOut)
    }
    for seat, name in enumerate(names):
        if not name.strip() or printable(name) != name or "\t" in name:
            raise error("player-name", span, name=name)
        if name in names[:seat]:
            raise error("player-name.twice", span, name=name)
        if name in way_outs:
            raise error("player-name.taken", span, name=name)
    return Kind("Player", names, [values.word(name) for name in names])
