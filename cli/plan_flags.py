"""The flags of `simulate` and `compare` that say which games to play."""

import functools
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs
import click

from ruleplay.cli.flags import (
    Command,
    WideRange,
    bots_flag,
    engine_flag,
    max_turns_flag,
    seed_flag,
)
from ruleplay.cli.origin_flags import Origin
from ruleplay.cli.shell import command_line
from ruleplay.diagnostics.limits import MOST_GAMES
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.words import Phrase
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import GameFault, Play

if TYPE_CHECKING:
    from ruleplay.analysis.simulation.matches import Match

SKILL_BOT = "mcts"
_GAMES, _GAMES_OF_SEARCH = 10_000, 100


class Plan(NamedTuple):
    """What the flags say about the games to play."""

    games: int
    seed: int
    bots: tuple[str, ...]
    max_turns: int
    engine: str = "native"
    skill_games: int = 0
    """0 if skill is not to be measured."""

    def match(self, start: Game | Play) -> "Match":
        """Those games, of one game or position."""
        from ruleplay.analysis.simulation.matches import Match

        return Match.of(start, self.bots, self.seed, self.max_turns, self.engine)

    def with_run_command(self, fault: GameFault, origin: Origin) -> RuleplayError:
        """The fault of one of those games, with the command that shows it alone."""
        from ruleplay.render.figures.rerun import run_flags

        flags = run_flags(fault.play, *origin.choices, origin.trace, origin.turn, self.max_turns)
        line = command_line("run", *filter(None, [origin.game]), *flags)
        found = fault.diagnostics[0]
        advice = *found.advice, Phrase("simulate/to-see-it", command=line)
        return RuleplayError(attrs.evolve(found, advice=advice))


def plan_flags(command: Command) -> Command:
    """Adds the flags, and hands them to the command as `plan`."""
    count = WideRange(1, MOST_GAMES)

    @click.option(
        "--games",
        type=count,
        metavar="N",
        help=f"How many. Default: {_GAMES:,}, or {_GAMES_OF_SEARCH} if mcts plays.",
    )
    @seed_flag
    @bots_flag
    @click.option(
        "--skill", is_flag=True, help="Also let mcts play against random, in each seat in turn."
    )
    @click.option(
        "--skill-games",
        type=count,
        metavar="N",
        help=f"--skill, with so many games instead of {_GAMES_OF_SEARCH}.",
    )
    @max_turns_flag
    @engine_flag
    @functools.wraps(command)
    def with_plan(
        games: int | None,
        seed: int,
        bots: tuple[str, ...],
        skill: bool,
        skill_games: int | None,
        max_turns: int,
        engine: str,
        **rest: Any,
    ) -> Any:
        searching = any(bot.startswith("mcts") for bot in bots)
        games = games or (_GAMES_OF_SEARCH if searching else _GAMES)
        skill_games = skill_games or _GAMES_OF_SEARCH * skill
        return command(plan=Plan(games, seed, bots, max_turns, engine, skill_games), **rest)

    return with_plan
