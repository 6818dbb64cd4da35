"""What an editor shows of a name, and a file's outline."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ruleplay.compiler.check.builtins import FUNCTIONS, VALUES
from ruleplay.compiler.check.unfinished import Named, sort_of
from ruleplay.compiler.keys import keyed
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import has_wording, say
from ruleplay.model import brought
from ruleplay.model.aims import Company, Goal
from ruleplay.model.attributes import Sight
from ruleplay.model.measures import DURATIONS
from ruleplay.model.tile_board import LAID_TILES
from ruleplay.sources.sheets import Grid, Sheet, header_of
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.lexer import OPERATORS
from ruleplay.syntax.paths import children, field_of


class Symbol(NamedTuple):
    """Something that a name can stand for."""

    sort: str
    name: str
    span: Span | None
    """Where its name is declared; None if it is built in."""
    heading: str
    sentence: str = ""


class Entry(NamedTuple):
    """A line of the outline."""

    sort: str
    title: str
    whole: Span
    head: Span
    children: list["Entry"]


_KINDS = ("Number", "Truth", "Player", "Field", "Die", "Placement", "Team", "Region", "Side")
_ATTRIBUTES = (
    *("seat", "score", "owner", "face", "number", "column", "row", "neighbours", "touching"),
    *("fields", "tile", "facing", "closed"),
    *(brought.TEAM, "members", brought.FINAL_PLACE, brought.OUT_OF_ROUND),
)
_PARAMETERS = {name: entry[1] for name, entry in FUNCTIONS.items()}
_PARAMETERS |= {"afterwards": ("value",), "chance": ("1 in 3",)}
_BUILT_IN: dict[str, Iterable[str]] = {
    "value": (*VALUES, brought.ROUND_NUMBER, LAID_TILES),
    "function": _PARAMETERS,
    "kind": _KINDS,
    "attribute": _ATTRIBUTES,
    "sight": (
        *map(str, Sight),
        "size hidden",
        "shown sorted",
        "anew each round",
        "refilled from",
        "for the rules only",
    ),
    "pace": DURATIONS,
    "aim": (*map(str, Goal), *map(str, Company)),
}
_NAMING_LOCALS = ("name", "names", "variable", "left")
"""The checker gives a local that is not written out, such as `chooser`, some other place."""
_CHANGES = (
    *(syntax.SetOption, syntax.Remove, syntax.UseBoard, syntax.ChangeBoard, syntax.Look),
    *(syntax.Calling, syntax.Tell),
    *(syntax.ChangeKind, syntax.OwnAbility, syntax.SharedAbility, syntax.ShapeOf),
    syntax.ChangeType,
)
"""These have a name, but it is another declaration's."""


def symbol_of(named: Named, trees: Sequence[syntax.RuleFile]) -> Symbol:
    """With what its declaration says, which is in one of these trees."""
    sort, name, span = named
    tree = next((tree for tree in trees if span and tree.span.source is span.source), None)
    word, node = _words(tree).get(span[1:3], (None, None)) if tree and span else (None, None)
    if span and isinstance(span.source, Sheet):
        return Symbol(sort, name, span, _in_sheet(span.source, span) if sort == "member" else name)
    if word and isinstance(node, syntax.Parameter | syntax.Column):
        return Symbol(sort, name, word.span, node.span.text)
    if isinstance(node, syntax.FieldRange) and node.last and node.last.span.text == name:
        word = node.last
    if span and sort != "local":
        heading = _first_line(node) if node else span.line_text
        span = word.span if word else span
        return Symbol(sort, name, span, heading, syntax.doc_of(node) if node else "")
    if word and node and word.span == span and field_of(node, word) in _NAMING_LOCALS:
        return Symbol(sort, name, span, _first_line(node))
    key = f"built-in/{sort}/{'card' if isinstance(node, syntax.Ability) else name}"
    key = f"built-in/pace/{name.split()[-1]}" if sort == "pace" else key.replace(" ", "-")
    heading = f"{name}({', '.join(_PARAMETERS[name])})" if sort == "function" else name
    return Symbol(sort, name, None, heading, say(key) if has_wording(key) else "")


def _in_sheet(sheet: Sheet, card: Span) -> str:
    """A card's cells under their headings, a line each."""
    rows, top = _rows(sheet)
    cells = zip(rows[top], rows[card.line - 1], strict=False)
    return "\n".join(f"{heading}: {cell}" for heading, cell in cells if cell)


@lru_cache(maxsize=4)
def _rows(sheet: Sheet) -> tuple[Grid, int]:
    """With the number of the header among them."""
    rows = sheet.rows()
    return rows, (header_of(rows, "") or [0])[0]


def built_in_symbols() -> list[Symbol]:
    """Those that can be used anywhere."""
    return [symbol_of(Named(sort, n, None), ()) for sort, names in _BUILT_IN.items() for n in names]


@lru_cache(maxsize=8)
def _words(tree: syntax.RuleFile) -> dict[tuple[int, int], tuple[syntax.Node, syntax.Node]]:
    """Each name by where it begins, with the node that it is a part of."""
    return {
        child.span[1:3]: (child, node)
        for node in syntax.walk(tree)
        for _, child in children(node)
        if isinstance(child, syntax.Name | syntax.Text) and child.text
    }


def _own_names(node: syntax.Node) -> list[syntax.Name]:
    names = node.names if isinstance(node, syntax.Dice) else [getattr(node, "name", None)]
    return [n for n in names if isinstance(n, syntax.Name) and not isinstance(node, _CHANGES)]


def outline(nodes: syntax.Nodes) -> list[Entry]:
    """The declarations, with a variant's changes, phases, decisions and cards under them."""
    entries = []
    for whole in nodes:
        node = whole.declaration if isinstance(whole, syntax.Replace) else whole
        if isinstance(node, syntax.Variant):
            under = outline(node.changes)
        elif isinstance(node, syntax.TableKind):
            under = outline(node.rows)
        elif isinstance(node, syntax.Turn):
            under = outline(tuple(n for n in node.body if isinstance(n, syntax.Phase)))
        else:
            inner = syntax.walk(getattr(node, "body", ()))
            under = outline(tuple(n for n in inner if isinstance(n, syntax.Decision)))
        words = [node.title] if isinstance(node, syntax.Game | syntax.Example) else _own_names(node)
        named = [word for word in words if word.text.strip()]
        entries += [Entry(sort_of(node), w.text, whole.span, w.span, under) for w in named]
        if not named:
            start = whole.span._replace(end_line=whole.span.line, end_column=whole.span.column)
            title, sort = _first_line(whole).rstrip(":"), ""
            if isinstance(node, syntax.OwnAbility | syntax.SharedAbility):
                sort, title = next(keyed(node))[0]
            entries.append(Entry(sort, title, whole.span, start, under))
    return entries


def _first_line(node: syntax.Node) -> str:
    """It takes in the rows that a comma or an operator carries it on to."""
    rows = []
    for row in node.span.source.lines[node.span.line - 1 : node.span.end_line]:
        rows.append(row.strip())
        if not rows[-1].endswith((",", " and", " or", *OPERATORS)):
            break
    return " ".join(rows)
