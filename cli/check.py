"""`ruleplay check`."""

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags, json_flag
from ruleplay.language import report
from ruleplay.language.diagnostics import Diagnostic, RuleplayError, UsageError
from ruleplay.language.validate import validate


@click.command("check")
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@game_flags
@json_flag
def command(games: tuple[str, ...], choices: Choices, as_json: bool) -> None:
    """Validate rule files, for every variant and number of players."""
    everything: list[Diagnostic] = []
    status = 0
    for game in games:
        try:
            found = validate(choices.stack(game), choices.setup)
        except RuleplayError as problem:
            found = list(problem.diagnostics)
            status = 2 if isinstance(problem, UsageError) else status
        everything += found
        errors = sum(one.severity == "error" for one in found)
        status = max(status, int(errors > 0))
        if not as_json:
            output.diagnostics(found)
            counts = [(errors, "error"), (len(found) - errors, "warning")]
            summary = ", ".join(output.counted(*count) for count in counts if count[0])
            output.say(f"{game}: {summary or 'ok'}")
    if as_json:
        output.document({"ok": status == 0, "diagnostics": list(map(report.as_json, everything))})
    raise SystemExit(status)
