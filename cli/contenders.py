"""The sets of rules that the arguments of `compare` stand for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click

from ruleplay.analysis.variations import values_given, worth_trying
from ruleplay.cli.flags import Choices, Origin, parse_value, spelled
from ruleplay.compiler.compose import player_counts, variants_of
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error, unknown, within_limit
from ruleplay.diagnostics.spans import Source
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.sources import loader


class Contender(NamedTuple):
    """One set of rules."""

    name: str
    origin: Origin
    game: Game


class _Change(NamedTuple):
    name: str
    setup: Setup
    asked_for: bool
    """A value that nobody asked for is left out if the rules refuse it."""


class Contenders:
    """The first is what the others are held against."""

    def __init__(self, games: Sequence[str], choices: Choices, vary: Sequence[str]) -> None:
        self.all: list[Contender] = []
        self.skipped: list[tuple[str, str]] = []
        """What `--vary` did not try, and why."""
        if len(games) > 1:
            if vary:
                raise click.UsageError("--vary works on one GAME. Name several, or vary one.")
            _check_count(len(games))
            for game in games:
                self._add(game, _in_full(game, games[0]), choices)
        elif vary:
            self._add("unchanged", games[0], choices)
            self._vary(games[0], choices, vary)
        elif choices.house_rules or choices.setup.settings:
            settings = choices.setup.settings.items()
            changes = [*choices.house_rules, *(f"{n}={spelled(v)}" for n, (v, _) in settings)]
            self._add("unchanged", games[0], Choices((), choices.setup._replace(settings={})))
            self._add(", ".join(changes), games[0], choices)
        else:
            raise click.UsageError("Name a second GAME, or add --vary, --with or --set.")

    def _add(self, name: str, game: str, choices: Choices) -> None:
        self.all.append(Contender(name, Origin(game, choices), choices.load(game)))

    def _vary(self, game: str, choices: Choices, requests: Sequence[str]) -> None:
        changes = {change.name: change for request in requests for change in self._changes(request)}
        _check_count(1 + len(changes))
        stack = self.all[0].game.compiled.rules.stack
        for name, setup, asked_for in changes.values():
            try:
                loaded = Game(stack, setup)
            except RuleplayError as problem:
                if asked_for:
                    raise
                found = problem.diagnostics[0]
                self.skipped.append((name, found.because or found.message))
            else:
                self.all.append(
                    Contender(name, Origin(game, choices._replace(setup=setup)), loaded)
                )
        if len(self.all) == 1:
            why = " ".join(f"{name}: {reason}" for name, reason in self.skipped)
            hint = why or "Name a second game, or a house rule with --with."
            raise error("bad-request.nothing-to-vary", None, hint=hint)

    def _changes(self, request: str) -> Iterator[_Change]:
        game = self.all[0].game
        options, setup = game.compiled.options, game.setup
        name, equals, text = request.partition("=")
        name = Source("--vary", name.strip()).text
        given = [part.strip() for part in text.split(",")] if equals else []
        if name in options:
            option = options[name]
            found = (
                values_given(option, parse_value(text, "--vary"))
                if equals
                else worth_trying(option)
            )
            if not found:
                self.skipped.append((name, f"Give the values to try, with --vary {name}=..."))
            for value in found:
                changed = setup._replace(settings={**setup.settings, name: (value, None)})
                yield _Change(f"{name}={spelled(value)}", changed, bool(equals))
        elif name == "all" and not equals:
            for name in options:
                yield from self._changes(name)
        elif name == "variant":
            others = [v for v in variants_of(game.compiled.rules.stack) if v != game.variant]
            for variant in given or others:
                yield _Change(f"variant={variant}", setup._replace(variant=variant), bool(equals))
        elif name == "players":
            if not all(part.isdecimal() and len(part) < 10 for part in given):
                raise click.BadParameter("Write it like this: players=3,4.", param_hint="--vary")
            counts = [n for n in player_counts(game.compiled.rules) if n != len(game.players)]
            for count in list(map(int, given)) or counts:
                yield _Change(f"players={count}", setup._replace(players=count), bool(equals))
        else:
            raise unknown("option", name, None, [*options, "variant", "players", "all"])


def _in_full(name: str, first: str) -> str:
    """After a shipped game, its house rules need not say whose they are."""
    return f"{first}/{name}" if name in loader.shipped_house_rules(first) else name


def _check_count(count: int) -> None:
    within_limit(count, limits.MOST_COMPARED, "The number of rules to compare", None)
