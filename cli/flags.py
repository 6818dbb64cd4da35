"""The flags that several commands share."""

import csv
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from ruleplay.cli import output
from ruleplay.language import values
from ruleplay.language.diagnostics import RuleplayError
from ruleplay.language.parse import parse_values
from ruleplay.language.pipeline import Setup
from ruleplay.language.source import Source
from ruleplay.language.stack import Stack, open_stack
from ruleplay.traces.game import Game

Command = Callable[..., Any]


class Choices(NamedTuple):
    """What `--variant`, `--with`, `--players` and `--set` say."""

    house_rules: tuple[str, ...]
    setup: Setup

    def stack(self, game: str) -> Stack:
        """The files of a game with the house rules."""
        return open_stack(game, self.house_rules)

    def load(self, game: str) -> Game:
        """A game with all the choices."""
        return Game(self.stack(game), self.setup)


def parse_value(text: str, flag: str) -> values.Data:
    """A value, or several with commas, as a trace writes them."""
    try:
        return values.literals(parse_values(Source(flag, text)))
    except RuleplayError:
        hint = "Write a number, a word, or several with commas between them."
        raise click.BadParameter(f"I cannot read {text!r}. {hint}", param_hint=flag) from None


def _setting(text: str) -> tuple[str, tuple[object, None]]:
    name, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter(f"Write option=value, not {text!r}.", param_hint="--set")
    return Source("--set", name.strip()).text, (parse_value(value, "--set"), None)


def _players(text: str | None) -> int | list[str] | None:
    if text is None:
        return None
    if text.strip().isdecimal() and len(text) < 10:
        return int(text)
    rows = csv.reader([text.replace("\n", "\v").replace("\r", "\v")], skipinitialspace=True)
    return [name.strip() for name in next(rows, [])]


def game_flags(command: Command) -> Command:
    """Adds the four flags, and hands them to the command as `choices`."""

    @click.option("--variant", metavar="NAME", help="Which of the game's variants.")
    @click.option(
        "--with",
        "house_rules",
        metavar="FILE",
        multiple=True,
        help="A house rule: a file, or the name of one shipped with the game. Repeatable.",
    )
    @click.option("--players", metavar="N|NAME,NAME", help="How many play, or their names.")
    @click.option(
        "--set",
        "settings",
        metavar="OPTION=VALUE",
        multiple=True,
        help="Set an option. Repeatable.",
    )
    @functools.wraps(command)
    def with_choices(
        variant: str | None,
        house_rules: tuple[str, ...],
        players: str | None,
        settings: tuple[str, ...],
        **rest: Any,
    ) -> Any:
        setup = Setup(variant, _players(players), dict(map(_setting, settings)))
        return command(choices=Choices(house_rules, setup), **rest)

    return with_choices


def _remember_json(ctx: click.Context, _flag: click.Parameter, wanted: bool) -> bool:
    ctx.meta[output.WANTS_JSON] = wanted
    return wanted


json_flag = click.option(
    "--json",
    "as_json",
    is_flag=True,
    callback=_remember_json,
    help="Print one JSON document, and nothing else, on standard output.",
)
