"""`ruleplay compare`."""

from math import lcm
from pathlib import Path

import attrs
import click

from ruleplay.cli import output
from ruleplay.cli.contenders import Contenders
from ruleplay.cli.faults import with_run_command
from ruleplay.cli.flags import Choices, game_flags, json_flag
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.cli.plan_flags import SKILL_BOT, Plan, plan_flags
from ruleplay.cli.saving import file_flag
from ruleplay.cli.workers import crew_for
from ruleplay.sources.output_names import check_name
from ruleplay.sources.writing import write_atomically


@click.command("compare")
@click.argument("games_named", metavar="GAME...", nargs=-1, required=True)
@game_flags
@click.option(
    "--vary",
    metavar="OPTION[=VALUE,VALUE]|all",
    multiple=True,
    help="Try other values of an option, or of every option; or of variant or players. Repeatable.",
)
@plan_flags
@file_flag("csv", "Also write all figures to this file, for a spreadsheet.")
@json_flag
def command(
    games_named: tuple[str, ...],
    choices: Choices,
    vary: tuple[str, ...],
    plan: Plan,
    csv_file: Path | None,
    as_json: bool,
) -> None:
    """Show what a change of rules does.

    \b
    ruleplay compare GAME GAME...       each game against the first
    ruleplay compare GAME --vary all    each option's other values
    ruleplay compare GAME --with RULE   the game with and without the change
    """
    check_name(csv_file, ".csv", map(Path, [*games_named, *choices.house_rules]))
    with ending_at_once_on_ctrl_c():
        from ruleplay.analysis.simulation.comparison import (
            FaultInComparison,
            comparison_of,
            sums_of,
        )
        from ruleplay.analysis.simulation.summary import whole_rounds
        from ruleplay.render.figures import comparison as figures

        field = Contenders(games_named, choices, vary)
        matches = [attrs.evolve(plan.match(one.game), counting=False) for one in field.all]
        skill_games = whole_rounds(plan.skill_games, lcm(*(len(m.game.players) for m in matches)))
        try:
            with crew_for(plan, plan.games, matches[0].native) as crew:
                sums = sums_of(matches, plan.games, crew)
            if skill_games:
                skilled = [match.against_random(SKILL_BOT) for match in matches]
                with crew_for(plan, skill_games, native=False, label="skill") as crew:
                    sums.add(sums_of(skilled, skill_games, crew, skill=True))
        except FaultInComparison as broken:
            origin = field.all[broken.place].origin
            raise with_run_command(broken.fault, origin, plan.max_turns) from None
    report = figures.Report(
        [one.name for one in field.all],
        matches,
        plan.games,
        skill_games,
        comparison_of(sums, matches, plan.games),
        field.skipped,
    )
    if not as_json:
        output.say("\n".join(figures.lines(report)))
    if csv_file:
        write_atomically(csv_file, figures.spreadsheet(report))
    if as_json:
        output.document(figures.document(report))
