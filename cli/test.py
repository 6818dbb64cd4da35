"""`ruleplay test`."""

from collections import Counter

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags, json_flag
from ruleplay.language import report
from ruleplay.traces.examples import Outcome, run_examples
from ruleplay.traces.game import Game

_STATUSES = ("passed", "failed", "changed")


@click.command("test")
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@game_flags
@json_flag
def command(games: tuple[str, ...], choices: Choices, as_json: bool) -> None:
    """Run the examples in rule files.

    An example of the base game that a house rule breaks is "changed", which is no failure.
    """
    outcomes: list[Outcome] = []
    for game in games:
        stack = choices.stack(game)
        Game(stack, choices.setup)  # a mistake in the rules is told once, not for each example
        found = list(run_examples(stack, choices.setup))
        outcomes += found
        if not as_json:
            _show(game, found)
    counts = Counter(outcome.status for outcome in outcomes)
    if as_json:
        listed = [
            {
                "title": outcome.example.title.text,
                "file": outcome.example.span.source.name,
                "line": outcome.example.span.line,
                "status": outcome.status,
                "diagnostics": list(map(report.as_json, outcome.problems)),
            }
            for outcome in outcomes
        ]
        output.document({**{status: counts[status] for status in _STATUSES}, "examples": listed})
    raise SystemExit(int(counts["failed"] > 0))


def _show(game: str, outcomes: list[Outcome]) -> None:
    for outcome in outcomes:
        title = outcome.example.title.text
        if outcome.status == "failed":
            output.say(f"FAILED: {title}")
            output.diagnostics(outcome.problems)
        elif outcome.status == "changed":
            first = outcome.problems[0]
            output.say(f"changed by this house rule: {title}")
            if first.span:
                output.say(
                    f"  {first.span}: {first.span.source.lines[first.span.line - 1].strip()}"
                )
            now = first.help if first.code == "example-failed" else ""
            output.say(
                f"  now: {now or ' '.join([first.message, first.because or first.help]).strip()}"
            )
        elif not outcome.inherited:
            output.say(f"ok: {title}")
    counts = Counter(outcome.status for outcome in outcomes)
    summary = ", ".join(f"{counts[status]} {status}" for status in _STATUSES)
    output.say(f"{game}: {summary if outcomes else 'no examples'}")
