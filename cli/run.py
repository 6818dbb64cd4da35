"""`ruleplay run`."""

import random
from pathlib import Path

import click

from ruleplay.analysis.bots.bot import Bot, play_on, restarted
from ruleplay.analysis.bots.names import seat_names
from ruleplay.analysis.trace_saving import save_trace
from ruleplay.cli import output
from ruleplay.cli.flags import SEEDS, WideRange, bots_flag, json_flag, max_turns_flag
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.cli.origin_flags import Origin, origin_flags
from ruleplay.cli.telling import tell_flags, tell_game, told_as_json
from ruleplay.diagnostics.words import say
from ruleplay.runtime.arguments import INDICES
from ruleplay.runtime.play import GameFault, Play
from ruleplay.runtime.result import result_as_json
from ruleplay.runtime.transcript import BREAKDOWN, trace_text
from ruleplay.sources.output_names import check_name


@click.command("run")
@origin_flags
@bots_flag
@click.option(
    "--seed",
    type=SEEDS,
    metavar="S",
    help="The same seed gives the same game. Default: a new one.",
)
@click.option(
    "--index",
    type=WideRange(*INDICES),
    metavar="I",
    default=0,
    help="Which game of that seed, as in a simulation.",
)
@max_turns_flag
@click.option(
    "--trace",
    "trace_file",
    type=click.Path(path_type=Path),
    help="Also record the game, with its rule files, in this file.",
)
@tell_flags
@json_flag
def command(
    origin: Origin,
    bots: tuple[str, ...],
    seed: int | None,
    index: int,
    max_turns: int,
    trace_file: Path | None,
    tell: bool,
    why: bool,
    as_json: bool,
) -> None:
    """Play one game between bots, and print its trace."""

    def show(play: Play, last_word: str = "") -> None:
        if trace_file:
            save_trace(trace_file, trace_text(play, with_rules=True, last_word=last_word))
        if (tell or why) and not as_json:
            tell_game(play, None, why)
            output.say(say("narration/seed", seed=play.seed, index=play.index))
        elif not as_json:
            output.say(trace_text(play, last_word=last_word).rstrip("\n"))

    check_name(trace_file, ".trace", origin.inputs)
    seed = random.randrange(1_000_000) if seed is None else seed
    try:
        start = origin.load()
        if isinstance(start, Play):
            play = restarted(start, seed, index, max_turns)
        else:
            play = start.start(seed, index, max_turns)
        with ending_at_once_on_ctrl_c():
            play_on(play, [Bot(name) for name in seat_names(play.game, bots)])
    except GameFault as fault:
        show(fault.play, str(BREAKDOWN))
        raise
    show(play)
    if as_json:
        output.document(
            {
                **result_as_json(play.result),
                "turns": play.turns,
                "players": play.game.players,
                "bots": play.bots,
                "seed": play.seed,
                "index": play.index,
                **(told_as_json(play, None) if tell or why else {}),
            }
        )
