"""`ruleplay simulate`."""

import os
from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.flags import json_flag
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.cli.origin_flags import Origin, origin_flags, start_and_seat, viewer_flag
from ruleplay.cli.plan_flags import SKILL_BOT, Plan, plan_flags
from ruleplay.cli.saving import csv_flag, html_flag
from ruleplay.cli.workers import Workers, workers_flags
from ruleplay.diagnostics.words import say
from ruleplay.runtime.play import GameFault
from ruleplay.sources.layers import sheet_paths
from ruleplay.sources.output_names import check_name
from ruleplay.sources.writing import write_atomically


@click.command("simulate")
@origin_flags
@viewer_flag
@plan_flags
@workers_flags
@click.option(
    "--rotate", is_flag=True, help="Move the bots round the seats, and tell how often each wins."
)
@csv_flag
@html_flag
@json_flag
def command(
    origin: Origin,
    viewer: str | None,
    plan: Plan,
    workers: Workers,
    rotate: bool,
    csv_file: Path | None,
    html_file: Path | None,
    as_json: bool,
) -> None:
    """Play many games: who wins, how long it takes, and what happens."""
    if csv_file and html_file and os.path.realpath(csv_file) == os.path.realpath(html_file):
        raise click.UsageError(say("simulate/same-file"))
    check_name(csv_file, ".csv", origin.inputs)
    check_name(html_file, ".html", origin.inputs)
    try:
        with ending_at_once_on_ctrl_c():
            from ruleplay.analysis.simulation.summary import simulation_of, skill_of, whole_rounds
            from ruleplay.render.figures import simulation as figures

            start, seat = start_and_seat(origin, viewer)
            match, skill = plan.match(start).as_known_by(seat), None
            match = match.rotated() if rotate else match
            check_name(csv_file, ".csv", sheet_paths(match.game.stack))
            with workers.hired() as staff:
                with staff.crew(plan.games, match.native) as crew:
                    simulation = simulation_of(match, plan.games, crew)
                if plan.skill_games:
                    games = whole_rounds(plan.skill_games, len(match.game.players))
                    with staff.crew(games, native=False, label=say("progress/skill")) as crew:
                        skill = skill_of(match, SKILL_BOT, games, crew)
    except GameFault as fault:
        raise (fault if viewer else plan.with_run_command(fault, origin)) from None
    report = figures.Report(match, simulation, skill)
    if not as_json:
        output.say("\n".join(figures.lines(report)))
    with output.for_people(match.game.language):
        if csv_file:
            write_atomically(csv_file, figures.spreadsheet(report))
        if html_file:
            from ruleplay.render.figures.page import page

            write_atomically(html_file, page(report))
    if as_json:
        output.document(figures.document(report))
