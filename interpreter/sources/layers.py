"""The files of a game in the order in which they apply: the base, what extends it, house rules."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, within_limit
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.sources.loader import DISK, SUFFIX, Loader, Reference, shipped_name
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.parser import parse_rules


class Layer(NamedTuple):
    """One file, and the files that it builds on."""

    source: Source
    tree: syntax.RuleFile
    ancestors: tuple[Source, ...]
    loader: Loader = DISK
    """Finds the files that it names."""

    @property
    def extends(self) -> syntax.Extends | None:
        """Its `extends` line."""
        lines = [node for node in self.tree.declarations if isinstance(node, syntax.Extends)]
        if len(lines) > 1:
            raise error("duplicate.extends", lines[1].span).also(
                lines[0].span, Phrase("source/first-extends")
            )
        return lines[0] if lines else None

    @property
    def heading(self) -> syntax.Game | None:
        """Its `game` line."""
        return next((n for n in self.tree.declarations if isinstance(n, syntax.Game)), None)


Stack = tuple[Layer, ...]


def stack_of(
    source: Source, loader: Loader = DISK, within: tuple[tuple[Source, Span], ...] = ()
) -> Stack:
    """A file, after all that it extends."""
    layer = Layer(source, parse_rules(source), (), loader)
    extends = layer.extends
    if extends is None:
        return (layer,)
    within = (*within, (source, extends.base.span))
    within_limit(len(within), limits.EXTENDS, Phrase("source/depth"), extends.span)
    folder = source.path.parent if source.path else Path()
    base = loader.find(extends.base.text, folder, extends.base.span)
    if isinstance(extends.base, syntax.Name) and not shipped_name(base):
        raise error("missing-file.unquoted", extends.base.span, name=extends.base.text)
    for seen, span in within:
        if seen.path and base.path and loader.identity(seen.path) == loader.identity(base.path):
            raise error("extends-cycle", extends.base.span).also(span, Phrase("source/circle"))
    below = stack_of(base, loader, within)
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
    base, loader = stack[0], stack[0].loader
    game = shipped_name(base.source) or base.source.name.removesuffix(SUFFIX)
    root, *layers = stack_of(loader.find(reference, folder, span, game), loader)
    if not layers:
        place = root.heading.span if root.heading else root.source.line_span()
        key = "bad-house-rule.whole-game" if root.heading else "bad-house-rule.no-base"
        raise error(key, place, file=root.source.name)
    if _title(root) != _title(base):
        place = layers[0].extends.span if layers[0].extends else root.source.line_span()
        problem = error("bad-house-rule.other-game", place, theirs=_title(root), ours=_title(base))
        raise problem.also(
            base.heading.span if base.heading else None, Phrase("source/game-played")
        )
    ancestors: tuple[Source, ...] = (base.source,)
    for layer in layers:
        same = next((known for known in stack if known.source.text == layer.source.text), None)
        if same is None:
            stack += (layer._replace(ancestors=ancestors),)
        ancestors += ((same or layer).source,)
    return stack


def open_stack(
    game: Reference, house_rules: Iterable[Reference] = (), loader: Loader = DISK
) -> Stack:
    """The files of a shipped game or a path, with house rules on top."""
    stack = stack_of(loader.find(game), loader)
    for rule in house_rules:
        stack = with_house_rule(stack, rule)
    return stack


def _title(layer: Layer) -> str:
    return layer.heading.title.text if layer.heading else layer.source.name
