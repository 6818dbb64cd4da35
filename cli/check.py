"""`ruleplay check`."""

from pathlib import Path

import click
from click.core import ParameterSource

from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags, json_flag
from ruleplay.cli.language import each_in_its_language
from ruleplay.compiler.validate import validate
from ruleplay.diagnostics import limits, report
from ruleplay.diagnostics.record import Diagnostic, RuleplayError, UsageError
from ruleplay.diagnostics.words import say

_ONLY_WITH_DEEP = {
    "count": "--games",
    "max_states": "--max-states",
    "seed": "--seed",
    "traces": "--traces",
}


@click.command("check")
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@game_flags
@click.option("--deep", "is_deep", is_flag=True, help="Also play the game, to find its holes.")
@click.option(
    "--games",
    "count",
    type=click.IntRange(1, limits.MOST_GAMES),
    metavar="N",
    default=10_000,
    show_default=True,
    help="With --deep: random games for each variant and number of players.",
)
@click.option(
    "--max-states",
    type=click.IntRange(1, limits.MOST_STATES),
    metavar="N",
    default=1_000_000,
    show_default=True,
    help="With --deep: visit all states if there are no more than this.",
)
@click.option("--seed", type=int, default=0, metavar="S", help="With --deep: other random games.")
@click.option(
    "--traces",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="With --deep: save the trace of each finding there.",
)
@json_flag
def command(
    games: tuple[str, ...],
    choices: Choices,
    is_deep: bool,
    count: int,
    max_states: int,
    seed: int,
    traces: Path | None,
    as_json: bool,
) -> None:
    """Validate rule files, for every variant and number of players.

    With --deep, also find where a player is stuck, a loop has no end, the game can no longer end,
    an "always" breaks, a number leaves its range or a secret leaks, and which rules never fire.
    """
    for name, flag in _ONLY_WITH_DEEP.items():
        given = click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT
        if given and not is_deep:
            raise click.UsageError(say("check/only-deep", flag=flag))
    lists: dict[str, list[object]] = {"diagnostics": []}
    lists |= {"explored": [], "untried": [], "never_fired": []} if is_deep else {}
    saved: list[Path] = []
    status = 0
    for game in each_in_its_language(games):
        stack = None
        try:
            stack = choices.stack(game)
            found = validate(stack, choices.setup, pictures=True)
        except RuleplayError as problem:
            found = list(problem.diagnostics)
            status = 2 if isinstance(problem, UsageError) else status
        lists["diagnostics"] += map(report.as_json, found)
        if not as_json:
            output.diagnostics(found)
        if is_deep and stack and not _errors(found):
            from ruleplay.cli import deep
            from ruleplay.render.figures import exploration

            explored = deep.explored(stack, choices.setup, count, max_states, seed)
            found += [finding.diagnostic for finding in explored.findings]
            if as_json:
                for key, entries in exploration.document(game, explored).items():
                    lists[key] += entries
            else:
                deep.show(explored)
            for path in deep.save_traces(explored, traces, len(saved)) if traces else ():
                saved.append(path)
                output.say(say("check/saved", file=path), err=as_json)
        errors = _errors(found)
        status = max(status, int(errors > 0))
        if not as_json:
            counts = {"check/errors": errors, "check/warnings": len(found) - errors}
            summary = ", ".join(say(key, count=n) for key, n in counts.items() if n)
            output.say(f"{game}: {summary or say('check/ok')}")
    if as_json:
        output.document({"ok": status == 0, **lists})
    raise SystemExit(status)


def _errors(found: list[Diagnostic]) -> int:
    return sum(one.severity == "error" for one in found)
