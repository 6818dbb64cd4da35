"""The names that a file declares, and its outline."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.spans import Span
from ruleplay.syntax import tree as syntax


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


_SORTS: dict[type, str] = {
    syntax.ProductKind: "kind",
    syntax.Dice: "die",
    syntax.WordOption: "option",
    syntax.Definition: "define",
    syntax.Pieces: "attribute",
    syntax.AddPhase: "phase",
}
"""Any other declaration's sort is the name of its class."""
_CHANGES = (syntax.SetOption, syntax.Remove, syntax.UseBoard, syntax.ChangeBoard, syntax.Look)
"""These have a name, but it is another declaration's."""


def sort_of(node: syntax.Node) -> str:
    """The word that `remove` would use. What the table or the turn has is a plain `value`."""
    if isinstance(node, syntax.Attribute) and node.owner.article == "the":
        return "value"
    return _SORTS.get(type(node), type(node).__name__.lower())


def symbol(sort: str, name: syntax.Name | syntax.Text, node: syntax.Node) -> Symbol:
    """A name that this node declares."""
    return Symbol(sort, name.text, name.span, _first_line(node), syntax.doc_of(node))


def symbols_of(tree: syntax.RuleFile) -> list[Symbol]:
    """All that is declared for the whole game, in any variant."""
    found = [one for node in _declarations(tree.declarations) for one in _declared(node)]
    for node in syntax.walk(tree):
        found += _declared_inside(node)
    for node in _declarations(tree.declarations):
        if isinstance(node, syntax.ProductKind):
            found += _products(node, tree)
    return [one for one in found if one.name]


def _declarations(nodes: syntax.Nodes) -> Iterator[syntax.Node]:
    for node in nodes:
        yield node.declaration if isinstance(node, syntax.Replace) else node
        if isinstance(node, syntax.Variant):
            yield from _declarations(node.changes)


def _own_names(node: syntax.Node) -> list[syntax.Name]:
    names = node.names if isinstance(node, syntax.Dice) else [getattr(node, "name", None)]
    return [n for n in names if isinstance(n, syntax.Name) and not isinstance(node, _CHANGES)]


def _declared(node: syntax.Node) -> Iterator[Symbol]:
    if not isinstance(node, syntax.Phase):
        yield from (symbol(sort_of(node), name, node) for name in _own_names(node))
    if isinstance(node, syntax.Pieces):
        yield symbol("kind", node.kind, node)
    for member in getattr(node, "members", None) or getattr(node, "words", ()):
        if isinstance(member, syntax.Name):
            yield symbol("member", member, node)


def _declared_inside(node: syntax.Node) -> Iterator[Symbol]:
    if isinstance(node, syntax.Phase | syntax.Decision):
        yield symbol(sort_of(node), node.name, node)
    elif isinstance(node, syntax.WayOut):
        yield symbol("member", node.word, node)
    elif isinstance(node, syntax.Run):
        for run in node.fields:
            if isinstance(run.first, syntax.Name):
                first = symbol("field", run.first, node)
                yield first
                if isinstance(run.last, syntax.Name):
                    yield from (first._replace(name=n) for n in _between(first.name, run.last.text))
                    yield symbol("field", run.last, node)


def _between(first: str, last: str) -> list[str]:
    """A2 and A3, for A1 and A4."""
    both = re.fullmatch(r"(.*?\D)([0-9]{1,4}) \1([0-9]{1,4})", f"{first} {last}")
    return [f"{both[1]}{n}" for n in range(int(both[2]) + 1, int(both[3]))] if both else []


def _products(node: syntax.ProductKind, tree: syntax.RuleFile) -> Iterator[Symbol]:
    members = {
        kind.name.text: [one.text for one in kind.members if isinstance(one, syntax.Name)]
        for kind in _declarations(tree.declarations)
        if isinstance(kind, syntax.Kind)
    }
    firsts, seconds = members.get(node.first.text, []), members.get(node.second.text, [])
    whole = symbol("member", node.name, node)
    if len(firsts) * len(seconds) <= limits.MEMBERS:
        yield from (whole._replace(name=f"{a}_of_{b}") for a in firsts for b in seconds)
    for part in (node.first, node.second):
        yield whole._replace(sort="attribute", name=part.text.lower())


def outline(nodes: syntax.Nodes) -> list[Entry]:
    """The declarations, with a variant's changes, a turn's phases and decisions under them."""
    entries = []
    for whole in nodes:
        node = whole.declaration if isinstance(whole, syntax.Replace) else whole
        if isinstance(node, syntax.Variant):
            children = outline(node.changes)
        elif isinstance(node, syntax.Turn):
            children = outline(tuple(n for n in node.body if isinstance(n, syntax.Phase)))
        else:
            inner = syntax.walk(getattr(node, "body", ()))
            children = outline(tuple(n for n in inner if isinstance(n, syntax.Decision)))
        words = [node.title] if isinstance(node, syntax.Game | syntax.Example) else _own_names(node)
        named = [word for word in words if word.text.strip()]
        entries += [Entry(sort_of(node), w.text, whole.span, w.span, children) for w in named]
        if not named:
            start = whole.span._replace(end_line=whole.span.line, end_column=whole.span.column)
            entries.append(Entry("", _first_line(whole).rstrip(":"), whole.span, start, children))
    return entries


def _first_line(node: syntax.Node) -> str:
    """It takes in the rows that a comma carries it on to."""
    rows = []
    for row in node.span.source.lines[node.span.line - 1 : node.span.end_line]:
        rows.append(row.strip())
        if not rows[-1].endswith((",", " and", " or")):
            break
    return " ".join(rows)
