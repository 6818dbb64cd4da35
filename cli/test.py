"""`ruleplay test`."""

from collections import Counter
from collections.abc import Sequence

import click

from ruleplay.analysis.coverage import Coverage, coverage
from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags, json_flag
from ruleplay.cli.language import each_in_its_language
from ruleplay.diagnostics import report
from ruleplay.diagnostics.record import Diagnostic
from ruleplay.diagnostics.words import say
from ruleplay.model.translation import Translation
from ruleplay.render.figures import gaps
from ruleplay.runtime.transcript import body_lines
from ruleplay.sources.layers import translation_of
from ruleplay.traces.examples.runner import Outcome, top_layers
from ruleplay.traces.examples.tally import tally_of

_STATUSES = ("passed", "failed", "changed")
_MOST_TRACE_LINES = 16


@click.command("test")
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@game_flags
@click.option(
    "--coverage", "with_coverage", is_flag=True, help="List the rules that no example exercises."
)
@json_flag
def command(games: tuple[str, ...], choices: Choices, with_coverage: bool, as_json: bool) -> None:
    """Run the examples in rule files.

    An example of the base game that a house rule breaks is "changed", which is no failure.
    --variant and --players pick the examples for that variant and that many players.
    """
    outcomes: list[Outcome] = []
    covered: list[Coverage] = []
    for game in each_in_its_language(games):
        stack = choices.stack(game)
        tally = tally_of(stack, choices.setup, marks=with_coverage)
        found = tally.outcomes
        outcomes += found
        if with_coverage:
            covered.append(coverage(stack, choices.setup, found))
        if not as_json:
            _show(found, translation_of(stack), len(top_layers(stack)) > 1)
            if with_coverage:
                _show_coverage(covered[-1])
            output.say(f"{game}: {tally.summary()}")
    counts = Counter[str](outcome.status for outcome in outcomes)
    if as_json:
        content: dict[str, object] = {status: counts[status] for status in _STATUSES}
        content["examples"] = list(map(_as_json, outcomes))
        if with_coverage:
            content["coverage"] = {
                "exercised": sum(one.reached for one in covered),
                "total": sum(one.total for one in covered),
                "missing": [gaps.as_json(gap) for one in covered for gap in one.gaps],
            }
        output.document(content)
    raise SystemExit(int(counts["failed"] > 0))


def _as_json(outcome: Outcome) -> dict[str, object]:
    return {
        "title": outcome.example.title.text,
        "file": outcome.example.span.source.name,
        "line": outcome.example.span.line,
        "status": outcome.status,
        "changed_by": outcome.changed_by and outcome.changed_by.source.name,
        "diagnostics": list(map(report.as_json, outcome.problems)),
    }


def _show(outcomes: Sequence[Outcome], words: Translation, several_house_rules: bool) -> None:
    told: set[tuple[Diagnostic, ...]] = set()
    for outcome in outcomes:
        title = report.printable(words.text(outcome.example.title.text))
        if outcome.status == "changed":
            layer = outcome.changed_by
            cause = (
                layer.source.name if layer and several_house_rules else say("test/this-house-rule")
            )
            output.say(say("test/changed", cause=cause if layer else "--set", title=title))
            _show_change(outcome.problems[0], outcome)
        elif outcome.problems in told:
            output.say(say("test/failed-again", title=title))
        elif outcome.problems:
            told.add(outcome.problems)
            output.say(say("test/failed", title=title))
            output.diagnostics(outcome.problems)
            _show_game(outcome)
        elif not outcome.inherited:
            output.say(say("test/ok", title=title))


def _show_change(problem: Diagnostic, outcome: Outcome) -> None:
    whole = outcome.example.span
    places = [problem.span, *(span for span, _ in problem.related)]
    inside = (
        span
        for span in places
        if span and span.source is whole.source and whole.line <= span.line <= whole.end_line
    )
    line = whole.source.line_span(next(inside, whole).line)
    reason = problem.because if problem.code == "example-failed" else problem.help
    if problem.code == "illegal-move" and problem.because:
        reason = problem.because
    for text in filter(None, [f"{line}: {line.text}", problem.message, reason]):
        output.say(f"  {report.printable(text)}")


def _show_game(outcome: Outcome) -> None:
    play = outcome.play
    lines = [line for line in body_lines(play.game.compiled, play.last) if line] if play else []
    if len(lines) > _MOST_TRACE_LINES:
        lines[:-_MOST_TRACE_LINES] = ["..."]
    if len(lines) > 1:
        output.say("\n  ".join([say("test/game-so-far"), *lines]) + "\n", err=True)


def _show_coverage(covered: Coverage) -> None:
    if covered.gaps:
        output.say(gaps.listed(say("test/gaps"), covered.gaps))
    output.say(say("test/coverage", reached=covered.reached, count=covered.total))
