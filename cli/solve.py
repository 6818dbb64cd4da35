"""`ruleplay solve`."""

import attrs
import click

from ruleplay.cli import output
from ruleplay.cli.flags import engine_flag, json_flag
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.cli.origin_flags import Origin, origin_flags, start_and_seat, viewer_flag
from ruleplay.cli.progress import progress_bar
from ruleplay.diagnostics.limits import DEFAULT_MAX_STATES, MOST_STATES
from ruleplay.diagnostics.words import say
from ruleplay.runtime.game import game_of
from ruleplay.runtime.play import GameFault
from ruleplay.runtime.transcript import BREAKDOWN, trace_text


@click.command("solve")
@origin_flags
@viewer_flag
@click.option(
    "--play",
    type=click.Choice(["random", "best"]),
    default="random",
    show_default=True,
    help="How the players choose. Best play needs one or two players; with secrets, two opponents.",
)
@click.option(
    "--max-states",
    type=click.IntRange(1, MOST_STATES),
    metavar="N",
    default=DEFAULT_MAX_STATES,
    show_default=True,
    help="Give up on a game with more states than this.",
)
@click.option(
    "--whole-strategy",
    is_flag=True,
    help="List every situation of best play with secrets, not only the most frequent.",
)
@engine_flag
@json_flag
def command(
    origin: Origin,
    viewer: str | None,
    play: str,
    max_states: int,
    whole_strategy: bool,
    engine: str,
    as_json: bool,
) -> None:
    """Work out a game's exact chances, length and scores."""
    from ruleplay.analysis.solving import solution_for
    from ruleplay.render.figures.solution import lines
    from ruleplay.render.figures.viewpoint import Knowing

    start, seat = knowing = Knowing(*start_and_seat(origin, viewer))
    loaded = game_of(start)
    unit = " " + say("progress/states")
    try:
        with (
            ending_at_once_on_ctrl_c(),
            progress_bar(unit=unit, unit_scale=True, delay=0.5) as bar,
        ):
            solution = solution_for(start, seat, play, max_states, engine, bar.update)
    except GameFault as fault:
        if not as_json and seat is None:
            output.say(trace_text(fault.play, last_word=BREAKDOWN).rstrip("\n"))
        raise
    if as_json:
        found = attrs.asdict(solution)
        if solution.strategy is None:
            del found["strategy"], found["exploitability"]
        output.document({**found, "play": play, "players": loaded.players, **knowing.document()})
    else:
        output.say("\n".join([*lines(loaded, play, solution, whole_strategy), *knowing.notes()]))
        if solution.strategy is not None and knowing.sees_secrets:
            output.say(say("solution/past-known"))
