"""`ruleplay solve`."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import attrs
import click

from ruleplay.cli import output
from ruleplay.cli.flags import Origin, engine_flag, json_flag, origin_flags
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.diagnostics.limits import DEFAULT_MAX_STATES, MOST_STATES
from ruleplay.diagnostics.record import counted
from ruleplay.render.columns import aligned
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import GameFault
from ruleplay.runtime.transcript import BREAKDOWN, trace_text

if TYPE_CHECKING:
    from ruleplay.analysis.solver.solution import Solution

_DECIMALS = 9


@click.command("solve")
@origin_flags
@click.option(
    "--play",
    type=click.Choice(["random", "best"]),
    default="random",
    show_default=True,
    help="How the players choose. Best play needs one or two players and no secrets.",
)
@click.option(
    "--max-states",
    type=click.IntRange(1, MOST_STATES),
    metavar="N",
    default=DEFAULT_MAX_STATES,
    show_default=True,
    help="Give up on a game with more states than this.",
)
@engine_flag
@json_flag
def command(origin: Origin, play: str, max_states: int, engine: str, as_json: bool) -> None:
    """Work out a game's exact chances, length and scores."""
    from tqdm import tqdm

    from ruleplay.analysis.solver.solve import Solver

    start = origin.load()
    loaded = start if isinstance(start, Game) else start.game
    try:
        with (
            ending_at_once_on_ctrl_c(),
            tqdm(unit=" states", unit_scale=True, disable=None, leave=False, delay=0.5) as bar,
        ):
            solution = Solver(start, play, max_states, engine, bar.update).solution()
    except GameFault as fault:
        if not as_json:
            output.say(trace_text(fault.play, last_word=BREAKDOWN).rstrip("\n"))
        raise
    if as_json:
        output.document({**attrs.asdict(solution), "play": play, "players": loaded.players})
    else:
        output.say("\n".join(_report(loaded, play, solution)))


def _report(game: Game, play: str, solution: "Solution") -> Iterator[str]:
    variant = f", variant {game.variant}" if game.variant else ""
    yield f"{game.title}{variant}: {counted(len(game.players), 'player')}, {play} play\n"
    rows = [(f"{name} wins", p) for name, p in zip(game.players, solution.wins, strict=True)]
    others = {"Draw": solution.draws, "Lost": solution.losses, "Never ends": solution.endless}
    rows += [(label, chance) for label, chance in others.items() if chance]
    lines = [(label, _number(chance), f"{chance:7.2%}") for label, chance in rows]
    no_length = "infinite" if solution.endless else "unknown"
    turns = no_length if solution.turns is None else _number(solution.turns)
    lines.append(("Mean turns", turns, ""))
    for name, score in zip(game.players, solution.scores or (), strict=False):
        lines.append((f"Mean score of {name}", _number(score), ""))
    yield from aligned(lines, "<>>")
    bounds = {"a chance": solution.error, "turns": solution.turns_error}
    bounds["a score"] = solution.scores_error
    said = (
        f"{_rounded_up(bound)} for {what}" for what, bound in bounds.items() if bound is not None
    )
    yield f"\n{counted(solution.states, 'state')}. Error at most {', '.join(said)}."
    if solution.turns is None and not solution.endless:
        yield "The game is sure to end, but can last too long to work out its mean length."


def _number(value: float) -> str:
    """With an exponent where decimals would show digits that mean nothing."""
    return f"{value:z.{_DECIMALS}{'f' if abs(value) < 10**_DECIMALS else 'e'}}"


def _rounded_up(bound: float) -> str:
    return f"1e{math.ceil(math.log10(bound))}" if bound else "0"
