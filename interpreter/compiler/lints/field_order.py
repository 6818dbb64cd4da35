"""Fields that are ranked by their order in the file, on a board whose ways branch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ruleplay.diagnostics.record import Diagnostic, warning
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree
from ruleplay.model.board import Board, Field, FieldName, Link
from ruleplay.model.checked import CheckedGame
from ruleplay.model.types import core


def ranked_fields(game: CheckedGame, bodies: Iterable[tree.Lines]) -> Iterator[Diagnostic]:
    """In these lines."""
    if game.board is None or game.board.tiles or not (branch := _branch(game.board)):
        return
    field, link = branch
    ends = [one for one in game.board.fields.values() if not one.links]
    goal = (ends or [field])[0].name
    for node in tree.walk(tuple(bodies)):
        match node:
            case tree.Compare(operator="<" | ">", left=left) if core(left.type) is game.fields:
                subject = left.span.text
            case tree.Builtin(name="min" | "max") if core(node.type) is game.fields:
                subject = "..."
            case tree.MemberRange(first=first) if core(node.type) is game.fields:
                subject = first.span.text
            case _:
                continue

        found = warning("field-order", node.span, field=field.name, subject=subject, goal=goal)
        yield found.also(link.span, Phrase("label/board-branches-here"))


def _branch(board: Board) -> tuple[Field, Link] | None:
    """Where ways part, or else where they meet. On a grid no field is ahead of another."""
    fields = [field for field in board.fields.values() if not (field.cell or field.corners)]
    onward = {field.name: {link.end for link in field.links} for field in fields}
    back: dict[FieldName, set[FieldName]] = defaultdict(set)
    for name, ends in onward.items():
        for end in ends:
            back[end].add(name)
    for ways, other in ((onward, back), (back, onward)):
        for field in fields:
            one, two = ways[field.name] - {field.name}, other[field.name] - {field.name}
            if len(one - two) > 1 or (len(one) > 1 and len(one | two) > 2):
                starts = [field] if ways is onward else fields
                links = (k for f in starts for k in f.links if f is field or k.end == field.name)
                return field, list(links)[-1]
    return None
