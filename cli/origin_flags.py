"""Where a command begins: GAME or `--from`, and with `--as` in whose view."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import click

from ruleplay.cli.flags import Choices, Command, game_flags
from ruleplay.diagnostics.words import say
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play


class Origin(NamedTuple):
    """What GAME, the four flags, `--from` and `--turn` say: where a command begins."""

    game: str | None
    choices: Choices
    trace: Path | None = None
    turn: int | None = None

    @property
    def inputs(self) -> list[Path]:
        """The files that it names."""
        return [Path(name) for name in (self.game, *self.choices.house_rules, self.trace) if name]

    def load(self) -> Game | Play:
        """A game, or with `--from` a play in mid-game."""
        if self.trace is None:
            assert self.game is not None
            return self.choices.load(self.game)
        from ruleplay.analysis.starts import play_from
        from ruleplay.traces.read import open_trace

        return play_from(open_trace(self.trace), self.game, *self.choices, self.turn)


def origin_flags(command: Command) -> Command:
    """Adds GAME, the four flags, `--from` and `--turn`, and hands them over as `origin`."""

    @click.argument("game", required=False)
    @game_flags
    @click.option(
        "--from",
        "from_trace",
        type=click.Path(path_type=Path),
        metavar="TRACE",
        help="Go on from where this trace stops. Without GAME, under the trace's own rules.",
    )
    @click.option(
        "--turn",
        type=click.IntRange(0),
        metavar="N",
        help="With --from: go on after this turn instead. 0 is after the set-up.",
    )
    @functools.wraps(command)
    def with_origin(
        game: str | None, choices: Choices, from_trace: Path | None, turn: int | None, **rest: Any
    ) -> Any:
        if from_trace is None and game is None:
            raise click.UsageError(say("flags/no-game"))
        if from_trace is None and turn is not None:
            raise click.UsageError(say("flags/turn-alone"))
        return command(origin=Origin(game, choices, from_trace, turn), **rest)

    return with_origin


viewer_flag = click.option(
    "--as",
    "viewer",
    metavar="PLAYER",
    help="With --from: the odds as this player knows them. Without it, every secret is seen.",
)


def start_and_seat(origin: Origin, viewer: str | None) -> tuple[Game | Play, int | None]:
    """Where a command begins, and whose view it takes."""
    if viewer is not None and origin.trace is None:
        raise click.UsageError(say("viewpoints/as-alone"))
    start = origin.load()
    if viewer is None or isinstance(start, Game):
        return start, None
    return start, start.game.seat_of(viewer)
