"""The errands that look for faults: `test --coverage` and `check --deep`."""

from collections.abc import Iterable, Iterator

from ruleplay.analysis.coverage import Gap, coverage
from ruleplay.analysis.explore import Effort, explore
from ruleplay.compiler.validate import validate
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.words import Phrase, say
from ruleplay.render.figures import exploration
from ruleplay.runtime.arguments import whole_number
from ruleplay.sources.layers import translation_of
from ruleplay.studio.errands import blocks
from ruleplay.studio.errands.bench import Bench, place, problem
from ruleplay.studio.hub import Json
from ruleplay.studio.in_force import in_force
from ruleplay.traces.examples.runner import Outcome, Status
from ruleplay.traces.examples.tally import tally_of

_GAMES, _STATES = 100, 10_000
"""For each per cent of effort."""


def examples(bench: Bench, rules: Json) -> Iterator[Json]:
    """The failed ones come first."""
    stack, setup = in_force(bench.folder, rules)
    setup, words = setup._replace(players=None), translation_of(stack)
    bench.progress(say("errand/running-examples"))
    tally = tally_of(stack, setup, marks=True)
    covered = coverage(stack, setup, tally.outcomes)
    passed, failed, changed = ([o for o in tally.outcomes if o.status is s] for s in Status)

    def title(outcome: Outcome) -> str:
        return words.text(outcome.example.title.text)

    def told(outcome: Outcome) -> Iterator[Json]:
        first, *others = outcome.problems
        head = say(f"errand/example-{outcome.status}", title=title(outcome))
        severity = {"severity": "error" if outcome.status is Status.FAILED else "warning"}
        yield problem(first, (outcome.play,) if outcome.play else (), head) | severity
        yield from map(problem, others)

    listed = ({**place(one.example.span, title(one)), "text": ""} for one in passed)
    yield [
        blocks.verdict(tally.summary(), not failed if tally.outcomes else None),
        None if tally.outcomes else blocks.note(say("errand/how-to-get-examples")),
        *(block for outcome in (*failed, *changed) for block in told(outcome)),
        blocks.note(Phrase("test/coverage", reached=covered.reached, count=covered.total)),
        blocks.folded(say("test/gaps"), [_gaps(covered.gaps)]),
        blocks.folded(say("errand/passed"), [blocks.places(listed)]),
    ]


def deep(bench: Bench, rules: Json, effort: int) -> Iterator[Json]:
    """Of the variant that is switched on, with every number of players."""
    stack, setup = in_force(bench.folder, rules)
    setup, label = setup._replace(players=None), say("errand/exploring")
    effort = whole_number("effort", effort, 1, limits.MOST_BALANCE_EFFORT)
    checked = validate(stack, setup, pictures=True)
    if any(one.severity == "error" for one in checked):
        raise RuleplayError(*checked)
    bench.progress(label)
    budget = Effort(effort * _GAMES, effort * _STATES)
    found = explore(stack, setup, budget, lambda done, total: bench.progress(label, done, total))
    told = [problem(*one) for one in found.findings]
    told = sorted([*told, *map(problem, checked)], key=lambda one: one["severity"] != "error")
    errors = sum(one["severity"] == "error" for one in told)
    counts = {"check/errors": errors, "check/warnings": len(told) - errors}
    summary = ", ".join(say(key, count=count) for key, count in counts.items() if count)
    unsure = [gap for gap, is_certain in found.never_fired.items() if not is_certain]
    yield [
        blocks.verdict(
            summary or say("errand/no-faults"), False if errors else None if told else True
        ),
        *told,
        blocks.folded(say("deep/never-fired"), [_gaps(unsure)]),
        blocks.folded(say("errand/explored"), [blocks.items(exploration.runs(found))]),
        blocks.folded(Phrase("deep/untried"), [blocks.items(exploration.untried(found))]),
    ]


def _gaps(gaps: Iterable[Gap]) -> Json:
    return blocks.places(place(point.span, what) for point, what in gaps)
