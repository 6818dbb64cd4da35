"""Which parts of the rules have run. A game compiled with `marks` reports each as it is reached."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ruleplay.compiler.compose import keyed, variants_of, variants_to_try
from ruleplay.compiler.driver import compile_game
from ruleplay.diagnostics.spans import Span
from ruleplay.model import values
from ruleplay.model.attributes import OptionValue
from ruleplay.model.compiled import Compiled
from ruleplay.model.setup import Setup
from ruleplay.model.types import TRUTH, Kind
from ruleplay.runtime import history
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax
from ruleplay.traces.examples.runner import Outcome, top_layers

_WORDING = {
    "setup": "{owner} never runs",
    "phase": "{owner} is never reached",
    "procedure": "{owner} is never used",
    "definition": "{owner} is never used",
    "event": "{owner} is never set off",
    "rule": "{owner} never judges an option",
    "allow": "{owner} never adds an option",
    "variant": "{owner} is never played",
    "option": "{owner} is never {value}",
    "case": "this case of {owner} never applies",
    "branch": "this branch of {owner} is never taken",
    "no-option": 'this "otherwise" of {owner} never runs',
    "loop": "this loop of {owner} never runs",
    "later": 'this "later" of {owner} never runs',
    "plan": "this plan of {owner} is never met",
    "rest": "this line of {owner} is never reached",
    "refuses": "{owner} never refuses anything here",
    "allows": "{owner} never allows anything here",
}
"""For each sort of point. Where two begin at one place, the earlier sort holds the later."""
_SORTS = list(_WORDING)
_HOLDING_NOTHING = ("variant", "option", "case", "allow", "refuses", "allows")
_NOT_DEFAULT = "anything but its default"


class Point(NamedTuple):
    """One thing that the rules can do. `value` is that of an option."""

    span: Span
    sort: str
    value: str = ""


class Gap(NamedTuple):
    """A point that was never reached. `what` is a clause that says so."""

    point: Point
    what: str


class Coverage(NamedTuple):
    """How many points the examples reach. `gaps` leaves out those that lie inside another."""

    reached: int
    total: int
    gaps: list[Gap]


def marks_of(game: Compiled) -> dict[int, Point]:
    """The point that each note stands for, if it is a mark."""
    notes = enumerate(game.notes)
    return {number: Point(note.span, note.name) for number, note in notes if note.kind == "mark"}


def listed_values(option: OptionValue) -> list[values.Data]:
    """All values of an option that is a choice among words, or yes or no."""
    of = option.type
    few = isinstance(of, Kind) and (isinstance(option.node, syntax.WordOption) or of is TRUTH)
    return list(of.members) if few and isinstance(of, Kind) else []


def coverage(stack: Stack, setup: Setup, outcomes: Iterable[Outcome]) -> Coverage:
    """Of the files that no other extends. The outcomes must come from games with marks."""
    points: set[Point] = set()
    for variant in variants_to_try(stack, setup.variant):
        game = compile_game(stack, setup._replace(variant=variant), marks=True)
        points.update(marks_of(game).values(), _variant_points(game), _option_points(game))
    own = [layer.source for layer in top_layers(stack)]
    points = {point for point in points if point.span.source in own}
    missed = points.difference(*(_reached(one) for one in outcomes if one.status == "passed"))
    return Coverage(len(points) - len(missed), len(points), gaps(stack, missed))


def _variant_points(game: Compiled) -> list[Point]:
    variant = variants_of(game.rules.stack).get(game.rules.variant or "")
    return [Point(variant.name.span, "variant")] if variant else []


def _option_points(game: Compiled) -> Iterator[Point]:
    for option in game.options.values():
        texts = [values.show(option.type, (n,)) for n in range(len(listed_values(option)))]
        yield from (Point(option.node.name.span, "option", v) for v in texts or [_NOT_DEFAULT])


def _reached(outcome: Outcome) -> Iterator[Point]:
    """A refusal counts only where the example depends on it: at a `refuse` line, or where no
    option was left."""
    assert outcome.play
    game = outcome.play.game.compiled
    yield from _variant_points(game)
    for option in game.options.values():
        yield Point(option.node.name.span, "option", option.text)
        if option.words != option.default:
            yield Point(option.node.name.span, "option", _NOT_DEFAULT)
    yield from (Point(span, "refuses") for span in outcome.refusals)
    marks = marks_of(game)
    yield from (marks[note] for note in outcome.worked_out if note in marks)
    for moment in history.moments(outcome.play.last):
        refusals = []
        for point in (marks[told[0]] for told in moment.told if told[0] in marks):
            if point.sort == "refuses":
                refusals.append(point)
            else:
                yield from (point, *refusals) if point.sort == "no-option" else (point,)


def gaps(stack: Stack, missed: Iterable[Point]) -> list[Gap]:
    """The outermost of the points that were missed, in the order of the files."""
    sources = [layer.source for layer in stack]
    places = {span: place for layer in stack for span, place in _places(layer.tree.declarations)}

    def order(point: Point) -> tuple[int, int, int, int, str]:
        span, sort, value = point
        return sources.index(span.source), span.line, span.column, _SORTS.index(sort), value

    found: list[Gap] = []
    within: Span | None = None
    for point in sorted(missed, key=order):
        span = point.span
        if within and within.source is span.source and span[1:3] < within[3:]:
            continue
        owner, last = places.get(span, ("the game", span))
        within = None if point.sort in _HOLDING_NOTHING else last
        found.append(Gap(point, _WORDING[point.sort].format(owner=owner, value=point.value)))
    return found


def _places(nodes: syntax.Nodes, owner: str = "") -> Iterator[tuple[Span, tuple[str, Span]]]:
    """For each place where a point can be: the declaration that it is in, and the last line that
    cannot run without it."""
    for node in nodes:
        inner = node.declaration if isinstance(node, syntax.Replace) else node
        name = owner
        if not owner or isinstance(inner, syntax.Phase):
            name = _label(inner)
            yield syntax.head_of(inner), (name, inner.span)
        if owner and not (isinstance(node, syntax.Branch) and node is nodes[0]):
            yield node.span, (owner, nodes[-1].span)
        for part in vars(inner).values():
            if type(part) is tuple and all(isinstance(item, syntax.Node) for item in part):
                yield from _places(part, "" if isinstance(inner, syntax.Variant) else name)


def _label(node: syntax.Node) -> str:
    if isinstance(node, syntax.AddPhase):
        return f"phase {node.name.text}"
    if isinstance(node, syntax.Definition):
        return f"definition {node.name.text}"
    (sort, name), _ = next(keyed(node))
    return f"{sort} {name}" if name else f"the {sort}"
