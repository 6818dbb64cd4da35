"""`ruleplay compare`."""

from math import lcm
from pathlib import Path

import attrs
import click

from ruleplay.analysis.simulation.contenders import Request, Variations, check_count, in_full
from ruleplay.analysis.variations import settable, spelled, values_given
from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags, json_flag, parse_value
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.cli.origin_flags import Origin
from ruleplay.cli.plan_flags import SKILL_BOT, Plan, plan_flags
from ruleplay.cli.saving import csv_flag
from ruleplay.cli.workers import Workers, workers_flags
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say
from ruleplay.runtime.game import Game
from ruleplay.sources.layers import sheet_paths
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
@workers_flags
@csv_flag
@json_flag
def command(
    games_named: tuple[str, ...],
    choices: Choices,
    vary: tuple[str, ...],
    plan: Plan,
    workers: Workers,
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

        named = _named(games_named, choices, bool(vary))
        names, origins = [name for name, _ in named], [origin for _, origin in named]
        games, skipped = [one.choices.load(str(one.game)) for one in origins], []
        check_name(csv_file, ".csv", [path for one in games for path in sheet_paths(one.stack)])
        if vary:
            varied = Variations(games[0], (_request(text, games[0]) for text in vary))
            skipped = varied.skipped
            for name, game in varied.games.items():
                names.append(name)
                games.append(game)
                origins.append(Origin(games_named[0], choices._replace(setup=game.setup)))
        matches = [attrs.evolve(plan.match(game), counting=False) for game in games]
        skill_games = whole_rounds(plan.skill_games, lcm(*(len(m.game.players) for m in matches)))
        try:
            with workers.hired() as staff:
                with staff.crew(plan.games, matches[0].native) as crew:
                    sums = sums_of(matches, plan.games, crew)
                if skill_games:
                    skilled = [match.against_random(SKILL_BOT) for match in matches]
                    with staff.crew(skill_games, native=False, label=say("progress/skill")) as crew:
                        sums.add(sums_of(skilled, skill_games, crew, skill=True))
        except FaultInComparison as broken:
            raise plan.with_run_command(broken.fault, origins[broken.place]) from None
    comparison = comparison_of(sums, matches, plan.games)
    report = figures.Report(names, matches, plan.games, skill_games, comparison, skipped)
    if not as_json:
        output.say("\n".join(figures.lines(report)))
    if csv_file:
        with output.for_people(games[0].language):
            write_atomically(csv_file, figures.spreadsheet(report))
    if as_json:
        output.document(figures.document(report))


def _named(games: tuple[str, ...], choices: Choices, varying: bool) -> list[tuple[str, Origin]]:
    """The sets of rules that the arguments name. The others are held against the first."""
    first, unchanged = games[0], say("compare/unchanged")
    if len(games) > 1:
        if varying:
            raise click.UsageError(say("compare/vary-one"))
        check_count(len(games))
        return [(game, Origin(in_full(game, first), choices)) for game in games]
    if varying:
        return [(unchanged, Origin(first, choices))]
    settings = choices.setup.settings.items()
    changes = [*choices.house_rules, *(f"{n}={spelled(v)}" for n, (v, _) in settings)]
    if not changes:
        raise click.UsageError(say("compare/nothing-named"))
    plain = Choices((), choices.setup._replace(settings={}))
    return [(unchanged, Origin(first, plain)), (", ".join(changes), Origin(first, choices))]


def _request(text: str, game: Game) -> Request:
    """What one `--vary` says."""
    name, equals, rest = text.partition("=")
    name = Source("--vary", name.strip()).text
    if equals and (option := settable(game, name)):
        return Request(name, values_given(option, parse_value(rest, "--vary")))
    given = [part.strip() for part in rest.split(",")] if equals else []
    if name != "players":
        return Request(name, given)
    if not all(part.isdecimal() and len(part) < 10 for part in given):
        raise click.BadParameter(say("compare/player-counts"), param_hint="--vary")
    return Request(name, list(map(int, given)))
