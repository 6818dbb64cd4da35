"""Declarations that no variant and no house rule makes use of. A use counts in any file, so a house
rule that takes one away causes no warning."""

from collections.abc import Iterator

from ruleplay.compiler.check.audit import Audit
from ruleplay.diagnostics.record import Diagnostic, warning
from ruleplay.diagnostics.suggestions import sort_named
from ruleplay.model import tree
from ruleplay.model.checked import CheckedGame
from ruleplay.model.types import Kind, blank, core

_SORTS = {"option": "option", "define": "definition", "procedure": "procedure"}


def unused(game: CheckedGame, audit: Audit) -> Iterator[Diagnostic]:
    """Of one variant."""
    named = [(_SORTS.get(one.sort), one.head, [one.name]) for one in game.declarations.values()]
    for one in game.declarations.values():
        if one.sort == "kind":
            members = next((kind.texts for kind in game.kinds if kind.name == one.name), ())
            columns = [c.name for c in game.columns if str(core(c.type)) == one.name]
            named.append(("kind", one.head, [one.name, one.name.lower(), *members, *columns]))
        elif one.sort == "ability" and one.name.isidentifier():
            named.append(("ability", one.head, [one.name]))
        elif one.sort == "event" and one.name not in audit.placed:
            yield warning("unused.event", one.head, name=one.name)
    for attribute in game.attributes:
        held, on_fields = core(attribute.type), attribute.owner and attribute.owner is game.fields
        members = held.texts if on_fields and isinstance(held, Kind) else ()
        if attribute.head.text == attribute.name:
            named.append(("attribute", attribute.head, [attribute.name, *members]))
    for node in tree.walk(audit.lines):
        if isinstance(node, tree.Let) and node.local.span.text == node.local.name != node.span.text:
            named.append(("name", node.local.span, [node.local.name]))
    for what, head, words in named:
        if what and audit.used.isdisjoint(words):
            yield warning("unused", head, what=sort_named(what), name=words[0])


def never_set(game: CheckedGame, audit: Audit) -> Iterator[Diagnostic]:
    """Attributes that rules ask about, though nothing in any file gives them a value."""
    for one in game.attributes:
        on_boards = one.owner is not None and one.owner is game.fields
        blank_for_ever = not one.has_start and set(one.start) == {blank(one.type)}
        only_read = one.name in audit.used and one.name not in audit.assigned
        if blank_for_ever and only_read and not on_boards and one.address is None:
            yield warning("unused.never-set", one.head, name=one.name)
