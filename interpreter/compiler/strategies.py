"""From a strategy to its program: check, prove it fair, lower. Loading a game does none of this."""

from ruleplay.compiler.check import Checker, check
from ruleplay.compiler.check.fair_play import Onward, Secrets, refuse_peeking
from ruleplay.compiler.check.misspellings import pointed
from ruleplay.compiler.check.strategies import advice_for, blocks_of
from ruleplay.compiler.compose import compose
from ruleplay.compiler.driver import seat_players
from ruleplay.compiler.lower.constants import Constants
from ruleplay.compiler.lower.decision_points import DecisionPoints
from ruleplay.compiler.lower.strategies import lower_strategy
from ruleplay.diagnostics.record import Findings, RuleplayError
from ruleplay.model.checked import CheckedGame
from ruleplay.model.setup import Setup
from ruleplay.model.strategies import Strategy
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax


def compile_strategy(
    stack: Stack, setup: Setup, lines: syntax.Nodes, marks: bool, name: str
) -> Strategy:
    """For the game that `compile_game` makes of the same arguments."""
    rules = compose(stack, setup.variant)
    checker = Checker(rules, seat_players(rules, setup.players, None), Constants())
    try:
        return Strategist(checker, check(checker, setup.settings, lines), marks).compile(name)
    except RuleplayError as problem:
        raise type(problem)(*pointed(stack, problem.diagnostics)) from None


class Strategist:
    """Compiles the strategies of a game that has just been checked."""

    def __init__(self, checker: Checker, game: CheckedGame, marks: bool = False) -> None:
        self._checker, self._game = checker, game
        self._rules, self._secrets = DecisionPoints(game, marks), Secrets(game)

    def compile(self, name: str) -> Strategy:
        """Raises `RuleplayError` if anything is wrong with it."""
        ctx, rules = self._checker, self._rules
        ctx.findings = Findings()
        blocks, then = blocks_of(ctx.rules, name)
        decisions = dict.fromkeys(point.decision for point in rules.points.values())
        said = {decision: advice_for(ctx, decision, blocks) for decision in decisions}
        ctx.findings.raise_errors()
        reached = {site: said[rules.points[site].decision] for site in sorted(rules.held)}
        advice = {site: one for site, one in reached.items() if one.lines}
        for site, one in advice.items() if self._secrets.exist else ():
            with ctx.findings.gathering():
                onward = Onward(rules.onward(site), rules.held_locals(site))
                refuse_peeking(self._secrets, one, onward)
        ctx.findings.raise_errors()
        return lower_strategy(self._game, rules, advice, then)
