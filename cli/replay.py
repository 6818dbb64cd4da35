"""`ruleplay replay`."""

from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.flags import json_flag
from ruleplay.traces.replay import replay


@click.command("replay")
@click.argument("file", type=click.Path(path_type=Path))
@json_flag
def command(file: Path, as_json: bool) -> None:
    """Verify a trace against the rules."""
    found = replay(file)
    play, divergence = found.play, found.divergence
    if as_json:
        output.document(
            {
                "ok": divergence is None,
                "finished": play.result is not None,
                "winners": list(play.result.winners) if play.result else [],
                "turns": play.turns,
                "divergence": divergence
                and {
                    "kind": divergence.kind,
                    "line": divergence.line,
                    "message": divergence.message,
                },
            }
        )
    elif divergence:
        output.diagnostics([divergence.diagnostic])
    else:
        output.say(f"{file} follows the rules. {play.outcome()}")
    raise SystemExit(int(divergence is not None))
