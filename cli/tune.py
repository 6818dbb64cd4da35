"""`ruleplay tune`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ruleplay.analysis.tuning import defaults
from ruleplay.cli import output
from ruleplay.cli.flags import (
    Choices,
    WideRange,
    bots_flag_for,
    game_flags,
    json_flag,
    max_turns_flag,
    seed_flag,
)
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.cli.pace_flag import pace_flag
from ruleplay.cli.plan_flags import Plan
from ruleplay.cli.saving import in_a_folder
from ruleplay.cli.shell import command_line
from ruleplay.cli.tune_flags import decimal, ends, wanted
from ruleplay.cli.workers import Workers, workers_flags
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import say
from ruleplay.sources import writing
from ruleplay.sources.loader import SUFFIX

if TYPE_CHECKING:
    from ruleplay.analysis.tuning.tune import Tuning


@click.command("tune")
@click.argument("game_named", metavar="GAME")
@click.argument("more", metavar="", nargs=-1)
@game_flags
@click.option(
    "--vary",
    metavar="OPTION[=VALUES]...",
    multiple=True,
    required=True,
    help="Options and cells that may change: target, target=20-50, forge.cost=3,4, '*.cost', all.",
)
@click.option("--fair", is_flag=True, help="Wish: every seat wins about equally often.")
@click.option(
    "--within",
    metavar="POINTS",
    callback=decimal,
    help=f"--fair, within so many percentage points instead of {defaults.FAIR_POINTS}.",
)
@click.option("--turns", metavar="LOW-HIGH", callback=ends, help="Wish: the mean length in turns.")
@click.option("--minutes", metavar="LOW-HIGH", callback=ends, help="Wish: the same in minutes.")
@pace_flag
@bots_flag_for(default="learned")
@click.option(
    "--games",
    type=WideRange(defaults.FEWEST_GAMES, limits.MOST_GAMES),
    metavar="N",
    help="How many confirm a setting. Default: 10,000, or 1,000 if mcts or best plays.",
)
@click.option(
    "--trials",
    type=WideRange(2, limits.MOST_TRIALS),
    metavar="N",
    default=defaults.TRIALS,
    show_default=True,
    help="The most settings to try.",
)
@seed_flag
@max_turns_flag
@workers_flags
@click.option(
    "-o",
    "--output",
    "file",
    metavar=f"FILE{SUFFIX}",
    type=click.Path(path_type=Path),
    callback=in_a_folder,
    help="Write the change as a house rule, into a new file.",
)
@json_flag
def command(
    game_named: str,
    more: tuple[str, ...],
    choices: Choices,
    vary: tuple[str, ...],
    fair: bool,
    within: float | None,
    workers: Workers,
    file: Path | None,
    as_json: bool,
    **rest: Any,
) -> None:
    """Find the smallest change that meets your wishes.

    \b
    ruleplay tune pig --vary target --turns 10-12
    ruleplay tune GAME --vary bonus forge.cost=2-6 --fair -o tuned.rules
    """
    if file and file.suffix != SUFFIX:
        raise click.BadParameter(say("tune/suffix", better=f"{file.stem}{SUFFIX}"), param_hint="-o")
    if file and os.path.lexists(file):
        raise error("unwritable-file.taken", None, file=file)
    with ending_at_once_on_ctrl_c():
        from ruleplay.analysis.tuning.house_rule import base_for
        from ruleplay.analysis.tuning.space import Space
        from ruleplay.analysis.tuning.tune import tune
        from ruleplay.render.figures import tuning as figures

        game = choices.load(game_named)
        asked = wanted(game, [*vary[:-1], " ".join([vary[-1], *more])])
        space = Space(game, asked)
        if file:  # So that a refusal does not waste a long run.
            base_for(game, space.options)
        plan = Plan(0, rest["seed"], rest["bots"], rest["max_turns"])
        total, native = min(space.count, rest["trials"]), plan.match(game).native
        unit = say("progress/settings")
        with workers.hired() as staff, staff.crew(total, native, unit=unit) as crew:
            tuning = tune(
                game,
                asked,
                fair=fair or within is not None,
                within=defaults.FAIR_POINTS if within is None else within,
                workers=workers.number,
                executor=crew.executor,
                progress=crew.progress,
                **rest,
            )
    written = file if tuning.met and tuning.changes else None
    if not as_json:
        output.say("\n".join(figures.lines(tuning)))
    if written:
        with output.for_people(game.language):
            writing.create(written, tuning.house_rule(written.parent))
    if as_json:
        output.document({**figures.document(tuning), "file": written and str(written)})
        return
    if file:
        output.say("\n" + say("saving/wrote" if written else "tune/not-written", file=file))
    if tuning.changes:
        line = _simulation(tuning, game_named, choices, written)
        output.say(f"\n{say('tune/to-see-it')}\n  {line}")


def _simulation(tuning: "Tuning", game: str, choices: Choices, file: Path | None) -> str:
    """The command that plays the games of the confirmation."""
    from ruleplay.render.figures.rerun import match_flags

    house_rules, setup = choices.house_rules, tuning.game.setup
    if file:
        house_rules, setup = (*house_rules, str(file)), setup._replace(settings={})
    flags = match_flags(tuning.match, house_rules, setup)
    return command_line("simulate", game, *flags, "--games", tuning.after.games)
