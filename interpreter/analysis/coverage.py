"""Which parts of the rules have run. A game compiled with `marks` reports each as it is reached."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ruleplay.analysis.variations import each_variant, listed_values
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import sort_named
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree, values
from ruleplay.model.checked import CheckedGame
from ruleplay.model.compiled import Compiled, Mark, NoteKind
from ruleplay.model.setup import Setup
from ruleplay.runtime import history
from ruleplay.sources.layers import Stack
from ruleplay.traces.examples.runner import Outcome, top_layers

_HOLDING_NOTHING = (Mark.VARIANT, Mark.OPTION, Mark.CASE, Mark.ALLOW, Mark.REFUSES, Mark.ALLOWS)
_RUN_ON_DEMAND = {"procedure": Mark.PROCEDURE, "define": Mark.DEFINITION, "event": Mark.EVENT}
_ORDER = list(Mark)


class Point(NamedTuple):
    """One thing that the rules can do. An option's `value` is empty for any but its default."""

    span: Span
    sort: Mark
    value: str = ""


class Gap(NamedTuple):
    """A point that was never reached. `what` is a clause that says so."""

    point: Point
    what: Phrase


class Coverage(NamedTuple):
    """How many points the examples reach. `gaps` leaves out those that lie inside another."""

    reached: int
    total: int
    gaps: list[Gap]


def marks_of(game: Compiled) -> dict[int, Point]:
    """The point that each note stands for, if it is a mark."""
    notes = enumerate(game.notes)
    return {n: Point(note.span, Mark(note.name)) for n, note in notes if note.kind is NoteKind.MARK}


def coverage(stack: Stack, setup: Setup, outcomes: Iterable[Outcome]) -> Coverage:
    """Of the files that no other extends. The outcomes must come from games with marks."""
    outcomes = list(outcomes)
    games = [game.compiled for game in each_variant(stack, setup)]
    trees = [game.tree for game in games]
    points = unreached(trees, outcomes)
    for game in games:
        points.update(marks_of(game).values(), _variant_points(game), _option_points(game))
    own = [layer.source for layer in top_layers(stack)]
    points = {point for point in points if point.span.source in own}
    missed = points.difference(*(_reached(one) for one in outcomes if one.status == "passed"))
    return Coverage(len(points) - len(missed), len(points), gaps(trees, missed))


def unreached(games: Sequence[CheckedGame], examples: Iterable[Outcome] = ()) -> set[Point]:
    """A point for each procedure, definition and event that none of these has a use for. They have
    no body in the checked tree, and so no marks."""
    points = {
        one.span: Point(one.head, _RUN_ON_DEMAND[one.sort])
        for game in games
        for one in game.declarations.values()
        if one.sort in _RUN_ON_DEMAND
    }
    for game in (*games, *(one.play.game.compiled.tree for one in examples if one.play)):
        running = {name for name, fields in game.events.items() if fields}
        running.update(watch.name for watch in game.triggers)
        events = [one for one in game.declarations.values() if one.sort == "event"]
        used = [event.span for event in events if event.name in running]
        for span in (*used, *(body.span for body in game.bodies)):
            points.pop(span, None)
    return set(points.values())


def _variant_points(game: Compiled) -> list[Point]:
    variant = game.tree.variants.get(game.tree.variant or "")
    return [Point(variant.head, Mark.VARIANT)] if variant else []


def _option_points(game: Compiled) -> Iterator[Point]:
    for option in game.options.values():
        texts = [values.show(option.type, (n,)) for n in range(len(listed_values(option)))]
        yield from (Point(option.declared.head, Mark.OPTION, text) for text in texts or [""])


def _reached(outcome: Outcome) -> Iterator[Point]:
    """A refusal counts only where the example depends on it: at a `refuse` line, or where no
    option was left."""
    assert outcome.play
    game = outcome.play.game.compiled
    yield from _variant_points(game)
    for option in game.options.values():
        yield Point(option.declared.head, Mark.OPTION, option.text)
        if option.words != option.default:
            yield Point(option.declared.head, Mark.OPTION)
    yield from (Point(span, Mark.REFUSES) for span in outcome.refusals)
    marks = marks_of(game)
    yield from (marks[note] for note in outcome.worked_out if note in marks)
    for moment in history.moments(outcome.play.last):
        refusals = []
        for point in (marks[told[0]] for told in moment.told if told[0] in marks):
            if point.sort is Mark.REFUSES:
                refusals.append(point)
            else:
                yield from (point, *refusals) if point.sort is Mark.NO_OPTION else (point,)


def gaps(games: Sequence[CheckedGame], missed: Iterable[Point]) -> list[Gap]:
    """The outermost of the points that these games missed, in the order of the files."""
    games = list({game.variant: game for game in games}.values())
    sources = [file.source for file in games[0].files]
    last_lines = dict(pair for game in games for pair in _last_lines(game))
    owners = [owner for game in games for owner in _owners(game)]
    owners.sort(key=lambda owner: owner[0][1:3], reverse=True)  # A phase comes before its turn.

    def order(point: Point) -> tuple[int, int, int, int, str]:
        span, sort, value = point
        return sources.index(span.source), span.line, span.column, _ORDER.index(sort), value

    found: list[Gap] = []
    within: Span | None = None
    for point in sorted(missed, key=order):
        span, sort, value = point
        if within and within.source is span.source and span[1:3] < within[3:]:
            continue
        within = None if sort in _HOLDING_NOTHING else last_lines.get(span, span)
        owner = next((name for whole, name in owners if _holds(whole, span)), Phrase("owner/game"))
        key = "gap/default" if sort is Mark.OPTION and not value else f"gap/{sort}"
        found.append(Gap(point, Phrase(key, owner=owner, value=value)))
    return found


def _holds(whole: Span, part: Span) -> bool:
    return whole != part and whole.source is part.source and whole[1:3] <= part[1:3] < whole[3:]


def _owners(game: CheckedGame) -> Iterator[tuple[Span, Phrase]]:
    """The declarations and the phases, and what each is called."""
    for one in (*game.declarations.values(), *game.variants.values()):
        key = "definition" if one.sort == "define" else "named" if one.name else "sole"
        yield one.span, Phrase(f"owner/{key}", sort=sort_named(one.sort), name=one.name)
    for line in game.turn.lines:
        if isinstance(line, tree.Phase):
            yield line.span, Phrase("owner/named", sort=sort_named("phase"), name=line.name)


def _last_lines(game: CheckedGame) -> Iterator[tuple[Span, Span]]:
    """For each place where a point can be, the last line that cannot run without it."""
    blocks = [b.lines for b in game.bodies if b.role not in (tree.Role.EVENTS, tree.Role.TURN)]
    # A phase that was added to the turn is written somewhere else.
    blocks.append(tuple(line for line in game.turn.lines if _holds(game.turn.span, line.span)))
    for node in game.nodes():
        blocks += (getattr(node, part, ()) for part in ("body", "otherwise"))
        if isinstance(node, tree.Added):
            yield node.span, node.span
        elif isinstance(node, tree.If):
            yield from ((branch.span, node.span) for branch in node.branches[1:])
        elif isinstance(node, tree.Phase):
            yield node.head, node.span
    for block in blocks:
        if isinstance(block, tuple):
            spans = [line.span for line in block if not isinstance(line, tree.Settle | tree.Added)]
            yield from ((span, spans[-1]) for span in spans)
