"""The flags that several commands share."""

import csv
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.model import values
from ruleplay.model.setup import Setup
from ruleplay.runtime import arguments
from ruleplay.sources.layers import Stack, open_stack
from ruleplay.syntax.parser import parse_values

if TYPE_CHECKING:
    from ruleplay.runtime.game import Game

Command = Callable[..., Any]


class Choices(NamedTuple):
    """What `--variant`, `--with`, `--players` and `--set` say."""

    house_rules: tuple[str, ...]
    setup: Setup

    def stack(self, game: str) -> Stack:
        """The files of a game with the house rules."""
        return open_stack(game, self.house_rules)

    def load(self, game: str) -> "Game":
        """A game with all the choices."""
        from ruleplay.runtime.game import Game  # `check` starts sooner without it.

        stack = self.stack(game)  # It may choose the language.
        return Game(stack, self.named_setup())

    def named_setup(self) -> Setup:
        """With seats that are named in the language that is spoken."""
        return self.setup._replace(seat_word=say("name/Player"))


def parse_value(text: str, flag: str) -> values.Data:
    """A value, or several with commas, as a trace writes them."""
    try:
        return values.literals(parse_values(Source(flag, text)))
    except RuleplayError:
        raise click.BadParameter(say("flags/unreadable", text=text), param_hint=flag) from None


def _setting(text: str) -> tuple[str, tuple[object, None]]:
    name, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter(say("flags/setting", text=text), param_hint="--set")
    return Source("--set", name.strip()).text, (parse_value(value, "--set"), None)


def _players(text: str | None) -> int | list[str] | None:
    if text is None:
        return None
    if text.strip().isdecimal() and len(text) < 10:
        return int(text)
    if "\n" in text or "\r" in text:  # It would end the row, and no name may hold one.
        return text.split(",")
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), [])]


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


# Only newer versions of click take a type argument here.
class WideRange(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """Whole numbers, in a range so wide that the help need not mention it."""

    name = "integer"

    def __init__(self, low: int, high: int) -> None:
        self._range = click.IntRange(low, high)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """The number, or the range's own refusal."""
        return self._range.convert(click.INT.convert(value, param, ctx), param, ctx)


def _bots(_ctx: click.Context, _flag: click.Parameter, text: str) -> tuple[str, ...]:
    from ruleplay.cli.progress import show_learning

    show_learning()
    return tuple(name.strip() for name in text.split(","))


bots_flag_for = functools.partial(
    click.option,
    "--bots",
    metavar="BOT,BOT",
    show_default=True,
    callback=_bots,
    help="One bot for all seats, or one for each: random, learned, mcts, mcts:STRENGTH, best, or "
    "a strategy of the game.",
)
bots_flag = bots_flag_for(default="random")

max_turns_flag = click.option(
    "--max-turns",
    type=WideRange(*arguments.TURNS),
    metavar="N",
    default=DEFAULT_MAX_TURNS,
    show_default=True,
    help="A game stops unfinished after so many turns.",
)

engine_flag = click.option(
    "--engine",
    type=click.Choice(["native", "python"]),
    default="native",
    show_default=True,
    help="Both give the same result.",
)

SEEDS = WideRange(*arguments.SEEDS)

seed_flag = click.option(
    "--seed", type=SEEDS, metavar="S", default=0, help="Another seed gives other games."
)

json_flag = click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print one JSON document, and nothing else, on standard output.",
)
