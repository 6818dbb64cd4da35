"""`ruleplay balance`."""

from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.flags import (
    Choices,
    bots_flag_for,
    game_flags,
    json_flag,
    max_turns_flag,
    seed_flag,
)
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.cli.origin_flags import Origin
from ruleplay.cli.pace_flag import pace_flag
from ruleplay.cli.plan_flags import Plan
from ruleplay.cli.playtests_flag import playtests_flag, playtests_in
from ruleplay.cli.saving import html_flag
from ruleplay.cli.workers import Workers, workers_flags
from ruleplay.diagnostics.limits import MOST_BALANCE_EFFORT, MOST_BALANCE_GAMES
from ruleplay.diagnostics.words import say
from ruleplay.model.measures import Pace
from ruleplay.runtime.play import GameFault
from ruleplay.sources.output_names import check_name
from ruleplay.sources.writing import write_atomically


@click.command("balance")
@click.argument("game")
@game_flags
@bots_flag_for(default="learned")
@pace_flag
@playtests_flag
@click.option(
    "--effort",
    type=click.IntRange(1, MOST_BALANCE_EFFORT),
    metavar="PERCENT",
    default=100,
    show_default=True,
    help="Of the usual number of games. Four times as many show effects of half the size.",
)
@click.option(
    "--games",
    type=click.IntRange(1, MOST_BALANCE_GAMES),
    metavar="N",
    help="So many for the seats and the length, whatever the effort.",
)
@seed_flag
@max_turns_flag
@workers_flags
@html_flag
@json_flag
def command(
    game: str,
    choices: Choices,
    bots: tuple[str, ...],
    pace: Pace | None,
    playtests: tuple[Path, ...],
    effort: int,
    games: int | None,
    seed: int,
    max_turns: int,
    workers: Workers,
    html_file: Path | None,
    as_json: bool,
) -> None:
    """Say whether a game is fair, how long it takes, and which choices are too good or too bad."""
    origin, plan = Origin(game, choices), Plan(0, seed, bots, max_turns)
    check_name(html_file, ".html", origin.inputs)
    try:
        with ending_at_once_on_ctrl_c():
            from ruleplay.analysis.balance.venue import Venue
            from ruleplay.analysis.balance.verdict import balance_of
            from ruleplay.render.figures import balance as figures

            match = plan.match(origin.load())
            real = playtests_in(playtests, match.game)
            pace = pace or (real.pace if real else None)
            with workers.hired() as staff:
                venue = Venue(
                    match,
                    lambda part, size, native: staff.crew(size, native, say(f"balancing/{part}")),
                    effort / 100,
                )
                report = figures.Report(match, balance_of(venue, games, pace), real)
    except GameFault as fault:
        raise plan.with_run_command(fault, origin) from None
    if not as_json:
        output.say("\n".join(figures.lines(report)))
    if html_file:
        from ruleplay.render.figures.balance_page import page

        with output.for_people(match.game.language):
            write_atomically(html_file, page(report))
    if as_json:
        output.document(figures.document(report))
