"""The files of a game in the order in which they apply: the base, what extends it, house rules."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, within_limit
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.sources import loader
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.parser import parse_rules

Reference = str | os.PathLike[str]


class Layer(NamedTuple):
    """One file, and the files that it builds on."""

    source: Source
    tree: syntax.RuleFile
    ancestors: tuple[Source, ...]

    @property
    def extends(self) -> syntax.Extends | None:
        """Its `extends` line."""
        lines = [node for node in self.tree.declarations if isinstance(node, syntax.Extends)]
        if len(lines) > 1:
            raise error("duplicate.extends", lines[1].span).also(lines[0].span, "the first one")
        return lines[0] if lines else None

    @property
    def heading(self) -> syntax.Game | None:
        """Its `game` line."""
        return next((n for n in self.tree.declarations if isinstance(n, syntax.Game)), None)


Stack = tuple[Layer, ...]


def stack_of(source: Source, within: tuple[tuple[Source, Span], ...] = ()) -> Stack:
    """A file, after all that it extends."""
    layer = Layer(source, parse_rules(source), ())
    extends = layer.extends
    if extends is None:
        return (layer,)
    within = (*within, (source, extends.base.span))
    within_limit(len(within), limits.EXTENDS, "The depth of extends", extends.span)
    folder = source.path.parent if source.path else Path()
    base = loader.find(extends.base.text, folder, extends.base.span)
    if isinstance(extends.base, syntax.Name) and not loader.shipped_name(base):
        raise error("missing-file.unquoted", extends.base.span, name=extends.base.text)
    for seen, span in within:
        if seen.path and base.path and seen.path.resolve() == base.path.resolve():
            raise error("extends-cycle", extends.base.span).also(span, "the circle begins here")
    below = stack_of(base, within)
    return (*below, layer._replace(ancestors=tuple(lower.source for lower in below)))


def recorded_stack(sources: Iterable[Source]) -> Stack:
    """The files that a trace carries. They are in order already, so none is looked for."""
    stack: Stack = ()
    for source in sources:
        stack += (Layer(source, parse_rules(source), tuple(layer.source for layer in stack)),)
    return stack


def with_house_rule(
    stack: Stack, reference: Reference, folder: Path = Path(), span: Span | None = None
) -> Stack:
    """Adds a house rule, and whatever it extends that is not there yet."""
    base = stack[0]
    game = loader.shipped_name(base.source) or base.source.name.removesuffix(loader.SUFFIX)
    root, *layers = stack_of(loader.find(reference, folder, span, game))
    if not layers:
        place = root.heading.span if root.heading else root.source.line_span()
        key = "bad-house-rule.whole-game" if root.heading else "bad-house-rule.no-base"
        raise error(key, place, file=root.source.name)
    if _title(root) != _title(base):
        place = layers[0].extends.span if layers[0].extends else root.source.line_span()
        problem = error("bad-house-rule.other-game", place, theirs=_title(root), ours=_title(base))
        raise problem.also(base.heading.span if base.heading else None, "the game being played")
    ancestors: tuple[Source, ...] = (base.source,)
    for layer in layers:
        same = next((known for known in stack if known.source.text == layer.source.text), None)
        if same is None:
            stack += (layer._replace(ancestors=ancestors),)
        ancestors += ((same or layer).source,)
    return stack


def open_stack(game: Reference, house_rules: Iterable[Reference] = ()) -> Stack:
    """The files of a shipped game or a path, with house rules on top."""
    stack = stack_of(loader.find(game))
    for rule in house_rules:
        stack = with_house_rule(stack, rule)
    return stack


def _title(layer: Layer) -> str:
    return layer.heading.title.text if layer.heading else layer.source.name
