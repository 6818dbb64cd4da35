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
from ruleplay.runtime.game import Game
from ruleplay.runtime.transcript import body_lines
from ruleplay.sources.layers import Stack, translation_of
from ruleplay.traces.examples.runner import Outcome, examples_of, run_examples, top_layers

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
        Game(stack, choices.setup)  # a mistake in the rules is told once, not for each example
        every, top = run_examples(stack, choices.setup, marks=with_coverage), top_layers(stack)
        found: list[Outcome] = []
        superseded: Counter[str] = Counter()
        for outcome in every:
            if outcome.changed_by and outcome.changed_by not in top:
                superseded[outcome.changed_by.source.name] += 1
            else:
                found.append(outcome)
        outcomes += found
        if with_coverage:
            covered.append(coverage(stack, choices.setup, found))
        if not as_json:
            _show(found, translation_of(stack), len(top) > 1)
            if with_coverage:
                _show_coverage(covered[-1])
            output.say(f"{game}: {_summary(stack, found, superseded)}")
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


def _summary(stack: Stack, outcomes: Sequence[Outcome], superseded: Counter[str]) -> str:
    counts = Counter[str](outcome.status for outcome in outcomes)
    skipped = sum(len(examples_of(layer)) for layer in stack) - len(outcomes) - superseded.total()
    if not (outcomes or skipped or superseded):
        return say("test/no-examples")
    parts = [say("test/summary", **{status: counts[status] for status in _STATUSES})]
    parts += [say("test/superseded", count=n, file=file) for file, n in superseded.items()]
    return " ".join([*parts, *[say("test/skipped", count=skipped)] * bool(skipped)])
