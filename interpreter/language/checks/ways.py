"""The board: fields that no piece can reach, dead ends, and junctions that lack a branch."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ruleplay.language import syntax, values
from ruleplay.language.board import Board, Field, FieldName
from ruleplay.language.compose import Rules
from ruleplay.language.diagnostics import Diagnostic, diagnostic, listing, warning
from ruleplay.language.lowering import Context
from ruleplay.language.scan import scan
from ruleplay.language.types import Kind, core

_NOT_RULES = (syntax.Board, syntax.Look)


def board_faults(ctx: Context) -> Iterator[Diagnostic]:
    """Only where something follows the links."""
    board = ctx.board
    if board is None or "ways" not in ctx.tables:
        return
    fields = [field for field in board.fields.values() if not (field.cell or field.corners)]
    yield from _junctions(ctx, fields)
    yield from _dead_ends(ctx, board, fields)
    if any(attribute.is_piece for attribute in ctx.attributes):
        yield from _unreachable(ctx, board, fields)


@lru_cache(maxsize=4)
def _nodes(rules: Rules) -> list[syntax.Node]:
    kept = (node for node in rules.declarations.values() if not isinstance(node, _NOT_RULES))
    return list(syntax.walk(tuple(kept)))


def _named(nodes: Iterable[syntax.Node]) -> set[FieldName]:
    return {
        node.text if isinstance(node, syntax.Name) else node.value
        for node in nodes
        if isinstance(node, syntax.Name | syntax.Integer)
    }


def _junctions(ctx: Context, fields: list[Field]) -> Iterator[Diagnostic]:
    labels = ctx.label_kind.members if ctx.label_kind else ()
    routes = [node.route for node in _nodes(ctx.rules) if isinstance(node, syntax.MoveAlong)]
    named = {route.span.text for route in routes if route}
    needed = [label for label in labels if label in named or named.difference(labels)]
    if ctx.label_kind is ctx.die_kind:
        rolled = {site.name for site in ctx.sites if site.kind == "roll"}
        needed = [label for label in needed if label in named or label in rolled]
    for field in fields:
        present = {link.label for link in field.links}
        lacking = [label for label in needed if label not in present]
        if present and None not in present and (lacking or None in routes):
            moves = f"by {listing(lacking, 'or')}" if lacking else 'without "by"'
            found = diagnostic("junction", field.links[-1].span, field=field.name, moves=moves)
            # With labels other than dice, a field may well be meant for some of them only.
            if ctx.label_kind is ctx.die_kind or not named:
                yield found


def _dead_ends(ctx: Context, board: Board, fields: list[Field]) -> Iterator[Diagnostic]:
    """An end of the way that the rules say nothing of, beside one that they do."""
    arrivals = {link.end: link for field in fields for link in field.links}
    ends = [field for field in fields if not field.links and field.name in arrivals]
    if len(ends) < 2:
        return
    named = _named(_nodes(ctx.rules))
    endings = [
        node
        for node in ctx.rules.declarations.values()
        if scan(node).classes & {syntax.Win, syntax.NoWinner} or isinstance(node, syntax.Definition)
    ]
    telling = {name for node in endings for name in scan(node).used}
    for event in ctx.rules.all(syntax.Event):
        leads_on = scan(event).classes & {syntax.MoveTo, syntax.Assign, syntax.Perform, syntax.Win}
        if leads_on or event.name.text in telling:
            named.update(ctx.events[event.name.text])
    meant = [field for field in ends if field.name in named]
    for field in ends if meant else ():
        if field not in meant:
            found = warning("dead-end", arrivals[field.name].span, field=field.name)
            yield found.also(
                field.span if field.span.line != arrivals[field.name].span.line else None,
                "it is declared here",
            )


def _held_fields(ctx: Context, fields: Kind) -> Iterator[object]:
    """Those in start values, in options and in the arguments of events."""
    held = [(one.type, words) for one in ctx.attributes for words in set(one.start)]
    held += [(option.type, option.words) for option in ctx.options.values()]
    held += [
        pair for event in ctx.events.values() for at in event.values() for pair in at.arguments
    ]
    for of, words in held:
        if core(of) is fields:
            data = values.decode(of, words)
            yield from data if isinstance(data, frozenset | tuple) else [data]


def _unreachable(ctx: Context, board: Board, fields: list[Field]) -> Iterator[Diagnostic]:
    assert ctx.fields
    nodes = _nodes(ctx.rules)
    compared = {part for n in nodes if isinstance(n, syntax.Compare) for part in (n.left, n.right)}
    pieces = {attribute.name for attribute in ctx.attributes if attribute.is_piece} | {"piece"}
    targets = [node.target for node in nodes if isinstance(node, syntax.MoveTo)]
    for node in nodes:
        if isinstance(node, syntax.Assign) and pieces & _named(syntax.walk(node.places)):
            targets += node.values
        elif isinstance(node, syntax.Deal) and pieces & _named(syntax.walk(node.place)):
            targets.append(node)
    starts = {*_held_fields(ctx, ctx.fields), *_named(targets)}
    starts |= _named(n for n in nodes if isinstance(n, syntax.Name) and n not in compared)
    starts |= {node.number.value for node in nodes if isinstance(node, syntax.FieldNumber)}
    given = {p.name.text for event in ctx.rules.all(syntax.Event) for p in event.parameters or ()}
    if any(not (named := _named([t])) or named - given - set(board.fields) for t in targets):
        starts |= _anywhere(board)
    reached = _reached(
        board, [name for name in board.fields if name in starts], "backwards" in ctx.tables
    )
    lost = [field for field in fields if field.name not in reached]
    for line in dict.fromkeys(field.span[:2] for field in lost):
        group = [field for field in lost if field.span[:2] == line]
        names = [field.name for field in group]
        shown = listing(names) if len(names) < 5 else f"{names[0]} and {len(names) - 1} more"
        yield warning(
            "unreachable-field", group[0].span, fields=f"field{'s' * (len(names) > 1)} {shown}"
        )


def _anywhere(board: Board) -> set[FieldName]:
    """Where a piece may be put on a field that is worked out: all but the side tracks. Tracks of
    one length that nothing leads to are lanes, one for each player."""
    ways = [run for shape, run in board.runs if shape != "fields" and run]
    entered = {link.end for field in board.fields.values() for link in field.links}
    lanes = Counter(len(run) for run in ways if run[0] not in entered)
    short = [run for run in ways[1:] if len(run) < len(ways[0]) and lanes[len(run)] < 2]
    return set(board.fields).difference(*short)


def _reached(board: Board, waiting: list[FieldName], backwards: bool) -> set[FieldName]:
    onward = {name: [link.end for link in field.links] for name, field in board.fields.items()}
    if backwards:
        behind = {end: name for name in reversed(onward) for end in onward[name]}
        for end, name in behind.items():
            onward[end].append(name)
    seen = set(waiting)
    while waiting:
        fresh = set(onward[waiting.pop()]) - seen
        seen |= fresh
        waiting += fresh
    return seen
