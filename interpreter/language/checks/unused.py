"""Declarations that no variant and no house rule makes use of."""

from collections import Counter
from collections.abc import Iterator

from ruleplay.language import syntax
from ruleplay.language.diagnostics import Diagnostic, warning
from ruleplay.language.mentions import mentions
from ruleplay.language.scan import scan
from ruleplay.language.stack import Stack

_SORTS: dict[type, str] = {
    syntax.Option: "option",
    syntax.WordOption: "option",
    syntax.Definition: "definition",
    syntax.Procedure: "procedure",
    syntax.Attribute: "attribute",
    syntax.Let: "name",
    syntax.Kind: "kind",
}


def unused(stack: Stack) -> Iterator[Diagnostic]:
    """A use counts in any file, so a house rule that takes one away causes no warning."""
    files = [mentions(layer.tree) for layer in stack]
    uses = sum((file.uses for file in files), Counter[str]())

    def each(*sorts: type) -> list[syntax.Node]:
        return [node for file in files for sort in sorts for node in file.nodes.get(sort, ())]

    placed = {
        getattr(getattr(item, "name", item), "text", None)
        for line in each(syntax.Placement)
        for item in vars(line)["items"]
    }
    members = {
        kind.name.text: _members(kind)
        for kind in each(syntax.Kind)
        if isinstance(kind, syntax.Kind)
    }
    for node in each(*_SORTS):
        name = vars(node)["name"]
        words = [name.text]
        if isinstance(node, syntax.Kind):
            words += [name.text.lower(), *members[name.text]]
        elif isinstance(node, syntax.Attribute) and node.owner.name.text == "field":
            words += [member for kind in scan(node.type).names for member in members.get(kind, ())]
        if not any(uses[word] for word in words):
            yield warning("unused", name.span, what=_SORTS[type(node)], name=name.text)
    for node in each(syntax.Event):
        assert isinstance(node, syntax.Event)
        parts = [part for part in node.body if not isinstance(part, syntax.Sentence)]
        watches = parts and all(isinstance(part, syntax.When) for part in parts)
        if not watches and node.name.text not in placed:
            yield warning("unused.event", node.name.span, name=node.name.text)


def _members(kind: syntax.Kind) -> list[str]:
    return [member.text for member in kind.members if isinstance(member, syntax.Name)]
