"""`ruleplay run`."""

import random
from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags, json_flag
from ruleplay.language.files import write_atomically
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.traces.play import GameFault, Play
from ruleplay.traces.write import trace_text


@click.command("run")
@click.argument("game")
@game_flags
@click.option(
    "--seed",
    type=click.IntRange(-(2**63), 2**64 - 1),
    help="The same seed gives the same game. Default: a new one.",
)
@click.option(
    "--index",
    type=click.IntRange(0, 2**63 - 1),
    default=0,
    help="Which game of that seed, as in a simulation.",
)
@click.option(
    "--max-turns",
    type=click.IntRange(0),
    default=DEFAULT_MAX_TURNS,
    show_default=True,
    help="Stop unfinished after so many turns.",
)
@click.option(
    "--trace",
    "trace_file",
    type=click.Path(path_type=Path),
    help="Also record the game, with its rule files, in this file.",
)
@json_flag
def command(
    game: str,
    choices: Choices,
    seed: int | None,
    index: int,
    max_turns: int,
    trace_file: Path | None,
    as_json: bool,
) -> None:
    """Play one game between bots, and print its trace."""

    def show(play: Play, last_word: str = "") -> None:
        if trace_file:
            write_atomically(trace_file, trace_text(play, with_rules=True, last_word=last_word))
        if not as_json:
            output.say(trace_text(play, last_word=last_word).rstrip("\n"))

    try:
        play = choices.load(game).start(
            random.randrange(1_000_000) if seed is None else seed, index, max_turns
        )
        while play.site:
            play.step()
    except GameFault as fault:
        show(fault.play, "Here the rules break down.")
        raise
    show(play)
    if as_json:
        result = play.result
        output.document(
            {
                "winners": list(result.winners) if result else [],
                "turns": play.turns,
                "finished": result is not None,
                "ending": result and result.ending,
                "scores": result and result.scores,
                "players": play.game.players,
                "seed": play.seed,
                "index": play.index,
            }
        )
