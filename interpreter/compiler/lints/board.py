"""The board: fields that no piece can reach, dead ends, and junctions that lack a branch."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ruleplay.diagnostics.record import Diagnostic, diagnostic, warning
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree, values
from ruleplay.model.board import Board, Field, FieldName
from ruleplay.model.checked import CheckedGame
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import NONE, Kind, core


def board_faults(game: CheckedGame, sites: Iterable[Site]) -> Iterator[Diagnostic]:
    """Only where something follows the links."""
    board, nodes = game.board, list(game.nodes())
    if board is None or not any(isinstance(node, tree.Walk) for node in nodes):
        return
    fields = [field for field in board.fields.values() if not (field.cell or field.corners)]
    yield from _junctions(
        game, nodes, fields, {one.name for one in sites if one.kind == SiteKind.ROLL}
    )
    yield from _dead_ends(game, nodes, fields)
    if any(attribute.is_piece for attribute in game.attributes):
        yield from _unreachable(game, nodes, board, fields)


def _named(nodes: Iterable[tree.Node]) -> set[FieldName]:
    """What is written out in them, and may be meant as a field."""
    texts = (node.span.text for node in nodes if isinstance(node, tree.Literal))
    words = (text.removeprefix("field").strip() or text for text in texts)
    return {int(word) if word.isdecimal() else word for word in words}


def _junctions(
    game: CheckedGame, nodes: list[tree.Node], fields: list[Field], rolled: set[str]
) -> Iterator[Diagnostic]:
    labels = game.labels.members if game.labels else ()
    by_dice = game.labels is not None and game.labels.name == "Die"
    moves = (node for node in nodes if isinstance(node, tree.Move))
    routes = [move.route.value for move in moves if isinstance(move.way, tree.Walk)]
    plain = [route for route in routes if route.constant == (NONE,) and type(route) is tree.Literal]
    named = {route.span.text for route in routes if route not in plain}
    needed = [label for label in labels if label in named or named.difference(labels)]
    if by_dice:
        needed = [label for label in needed if label in named or label in rolled]
    for field in fields:
        present = {link.label for link in field.links}
        lacking = [label for label in needed if label not in present]
        # With labels other than dice, a field may well be meant for some of them only.
        if present and None not in present and (lacking or plain) and (by_dice or not named):
            key = "junction" if lacking else "junction.plain"
            yield diagnostic(key, field.links[-1].span, field=field.name, labels=lacking)


def _dead_ends(
    game: CheckedGame, nodes: list[tree.Node], fields: list[Field]
) -> Iterator[Diagnostic]:
    """An end of the way that the rules say nothing of, beside one that they do."""
    arrivals = {link.end: link for field in fields for link in field.links}
    ends = [field for field in fields if not field.links and field.name in arrivals]
    if len(ends) < 2:
        return
    named = _named(nodes)
    leading_on = (tree.Move, tree.Assign, tree.Perform, tree.EndGame)
    for handler in (node for node in nodes if isinstance(node, tree.Handler | tree.Watch)):
        if any(isinstance(node, leading_on) for node in tree.walk(handler.body)):
            named.add(handler.event if isinstance(handler, tree.Handler) else handler.name)
    named.update(field for event in game.events.keys() & named for field in game.events[str(event)])
    meant = [field for field in ends if field.name in named]
    for field in ends if meant else ():
        if field not in meant:
            found = warning("dead-end", arrivals[field.name].span, field=field.name)
            yield found.also(
                field.span if field.span.line != arrivals[field.name].span.line else None,
                Phrase("label/it-is-declared-here"),
            )


def _held_fields(game: CheckedGame, fields: Kind) -> Iterator[object]:
    """Those in start values, in options and in the arguments of events."""
    held = [(one.type, words) for one in game.attributes for words in set(one.start)]
    held += [(option.type, option.words) for option in game.options.values()]
    held += [
        pair for event in game.events.values() for at in event.values() for pair in at.arguments
    ]
    for of, words in held:
        if core(of) is fields:
            data = values.decode(of, words)
            yield from data if isinstance(data, frozenset | tuple) else [data]


def _unreachable(
    game: CheckedGame, nodes: list[tree.Node], board: Board, fields: list[Field]
) -> Iterator[Diagnostic]:
    assert game.fields
    targets: list[tree.Node] = []
    compared, steps = set[tree.Node](), list[tree.Expr | None]()
    for node in nodes:
        if isinstance(node, tree.Compare):
            compared.update(map(tree.bare, (node.left, node.right)))
        elif isinstance(node, tree.Assign):
            targets += (v for p, v in zip(node.places, node.values, strict=True) if _is_piece(p))
        elif isinstance(node, tree.Deal) and _is_piece(node.place):
            targets.append(node)
        elif isinstance(node, tree.Move | tree.Ahead | tree.Between):
            steps.append(node.steps)
            if isinstance(node, tree.Move) and isinstance(node.way, tree.Expr):
                targets.append(node.way)
    written = (n for n in nodes if isinstance(n, tree.Literal) and core(n.type) is game.fields)
    starts = {*_held_fields(game, game.fields), *_named(n for n in written if n not in compared)}
    given = {let.local for n in nodes if isinstance(n, tree.Handler) for let in n.arguments}
    for target in (tree.bare(one) if isinstance(one, tree.Expr) else one for one in targets):
        if not (_named([target]) & set(board.fields) or vars(target).get("local") in given):
            starts |= _anywhere(board)
    backwards = any(count and tree.range_of(count).low < 0 for count in steps)
    reached = _reached(board, [name for name in board.fields if name in starts], backwards)
    lost = [field for field in fields if field.name not in reached]
    for line in dict.fromkeys(field.span[:2] for field in lost):
        group = [field for field in lost if field.span[:2] == line]
        names = [field.name for field in group]
        shown = names if len(names) < 5 else [names[0], Phrase("list/more", count=len(names) - 1)]
        yield warning("unreachable-field", group[0].span, fields=shown, count=len(names))


def _is_piece(place: tree.Expr) -> bool:
    return isinstance(place, tree.Get) and place.attribute.is_piece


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
