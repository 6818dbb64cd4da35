"""The sets of rules that `compare --vary` holds against a game."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ruleplay.analysis.variations import settable, spelled, why_refused, with_values, worth_trying
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error, unknown, within_limit
from ruleplay.diagnostics.words import Phrase, Text, joined
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.sources import loader


class Request(NamedTuple):
    """An option, `variant`, `players` or `all`, with the values to try if any are given."""

    name: str
    values: Sequence[Any] = ()


class Variations:
    """A value that nobody asked for is left out if the rules refuse it."""

    def __init__(self, game: Game, requests: Iterable[Request]) -> None:
        self._game = game
        self.games: dict[str, Game] = {}
        self.skipped: list[tuple[str, Text]] = []
        """What was not tried, and why."""
        changes = {
            name: (setup, bool(request.values))
            for request in requests
            for name, setup in self._changes(*request)
        }
        check_count(1 + len(changes))
        for name, (setup, asked_for) in changes.items():
            try:
                self.games[name] = Game(game.stack, setup)
            except RuleplayError as problem:
                if asked_for:
                    raise
                self.skipped.append((name, why_refused(problem.diagnostics[0])))
        if not self.games:
            why = joined(Phrase("compare/skipped", name=n, reason=r) for n, r in self.skipped)
            hint = why or Phrase("compare/name-another")
            raise error("bad-request.nothing-to-vary", None, hint=hint)

    def _changes(self, name: str, given: Sequence[Any] = ()) -> Iterator[tuple[str, Setup]]:
        game = self._game
        tree, setup = game.compiled.tree, game.setup
        if option := settable(game, name):
            found = given or worth_trying(option)
            if not found:
                self.skipped.append((name, Phrase("compare/give-values", name=name)))
            for value in found:
                yield f"{name}={spelled(value)}", with_values(setup, {name: value})
        elif name == "all" and not given:
            for each in tree.options:
                yield from self._changes(each)
        elif name == "variant":
            for variant in given or (one for one in tree.variants if one != game.variant):
                yield f"variant={variant}", setup._replace(variant=variant)
        elif name == "players":
            for count in given or (n for n in tree.player_counts if n != len(game.players)):
                yield f"players={count}", setup._replace(players=count)
        else:
            raise unknown("option", name, None, [*tree.options, "variant", "players", "all"])


def in_full(name: str, first: str) -> str:
    """After a shipped game, its house rules need not say whose they are."""
    return f"{first}/{name}" if name in loader.shipped_house_rules(first) else name


def check_count(count: int) -> None:
    """Refuses too many sets of rules."""
    within_limit(count, limits.MOST_COMPARED, Phrase("compare/number-of-rules"), None)
