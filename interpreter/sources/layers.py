"""The files of a game in the order in which they apply: the base, what extends it, house rules."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.languages import LOCALES, propose
from ruleplay.diagnostics.record import error, within_limit
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.declarations import Glossary
from ruleplay.model.translation import Translation
from ruleplay.sources.loader import DISK, SUFFIX, Loader, Reference, namesake_of, shipped_name
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.parser import parse_rules

if TYPE_CHECKING:
    from ruleplay.sources.sheets import Sheet

_LANGUAGE_LINE = re.compile(r"(?m)^language[^\S\n]+(\w+)")


class Layer(NamedTuple):
    """One file, and the files that it builds on."""

    source: Source
    tree: syntax.RuleFile
    ancestors: tuple[Source, ...]
    loader: Loader = DISK
    """Finds the files that it names."""
    sheets: tuple["Sheet", ...] = ()
    """One for each of `sheet_kinds`, once they are read."""
    stands_for: Path | None = None
    """Of a file that a trace carries: the one whose translations it takes."""

    @property
    def sheet_kinds(self) -> list[syntax.SheetKind]:
        """Its lines that name a table, in whatever variant."""
        nodes = [n for top in self.tree.declarations for n in getattr(top, "changes", [top])]
        nodes = [node.declaration if isinstance(node, syntax.Replace) else node for node in nodes]
        return [node for node in nodes if isinstance(node, syntax.SheetKind)]

    @property
    def options_set(self) -> set[str]:
        """The options and cells that its `set` lines answer."""
        return {n.name.text for n in self.tree.declarations if isinstance(n, syntax.SetOption)}

    def sheet(self, node: syntax.SheetKind) -> "Sheet":
        """The table that one of them names."""
        return self.sheets[self.sheet_kinds.index(node)] if self.sheets else self.loader.sheet(node)

    @property
    def texts(self) -> list[str]:
        """All that it says, its tables included."""
        return [source.text.rstrip("\n") for source in (self.source, *self.sheets)]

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
    def language(self) -> str | None:
        """What its `language` line says."""
        lines = [node for node in self.tree.declarations if isinstance(node, syntax.Language)]
        for line in lines[1:]:
            raise error("duplicate.language", line.span).also(
                lines[0].span, Phrase("label/first-one")
            )
        if lines and (code := lines[0].code).text not in LOCALES:
            raise error("unknown-name.language", code.span, name=code.text, known=list(LOCALES))
        return lines[0].code.text if lines else None

    def translation(self, code: str) -> Source | None:
        """Its `.po` file for a language."""
        path = self.source.path or self.stands_for
        return self.loader.translation(path, self.source.name, code) if path else None

    def glossary(self, code: str) -> Glossary | None:
        """What that file says."""
        if not (source := self.translation(code)):
            return None
        from ruleplay.sources.translations import glossary_of

        return glossary_of(source)

    @property
    def heading(self) -> syntax.Game | None:
        """Its `game` line."""
        return next((n for n in self.tree.declarations if isinstance(n, syntax.Game)), None)


Stack = tuple[Layer, ...]


def language_named_in(text: str) -> str | None:
    """Found without parsing, so that a slip in a file can be told in its language."""
    line = _LANGUAGE_LINE.search(text)
    return line[1] if line and line[1] in LOCALES else None


def _parsed(source: Source) -> syntax.RuleFile:
    propose(language_named_in(source.text))
    return parse_rules(source)


def stack_of(
    source: Source, loader: Loader = DISK, within: tuple[tuple[Source, Span], ...] = ()
) -> Stack:
    """A file, after all that it extends."""
    layer = Layer(source, _parsed(source), (), loader)
    for node in layer.sheet_kinds[limits.SHEETS :]:
        raise error("limit", node.span, what=Phrase("table/sheets"), limit=limits.SHEETS)
    layer = layer._replace(sheets=tuple(map(loader.sheet, layer.sheet_kinds)))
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


def recorded_stack(
    sources: Iterable[Source],
    sheets: Iterable["Sheet"] = (),
    folder: Path | None = None,
    loader: Loader = DISK,
) -> Stack:
    """The files that a trace carries. They are in order already, so none is looked for.

    Their translations are those of their namesakes in `folder`, or else among the shipped files.
    """
    stack: Stack = ()
    waiting = iter(sheets)
    for source in sources:
        layer = Layer(source, _parsed(source), tuple(layer.source for layer in stack), loader)
        tables = [next(waiting, None) for _ in layer.sheet_kinds]
        for node, sheet in zip(layer.sheet_kinds, tables, strict=True):
            if not sheet or sheet.name != sheet_name(node.file.text):
                raise error("bad-table.not-carried", node.file.span, file=node.file.text)
        namesake = namesake_of(source.name, (stack or (layer,))[0].source.name, folder)
        stack += (layer._replace(sheets=tuple(filter(None, tables)), stands_for=namesake),)
    return stack


def translation_of(stack: Stack) -> Translation:
    """For the texts of files that are not compiled."""
    return Translation([layer.glossary for layer in stack], {})


def title_of(stack: Stack) -> str:
    """Of its last file, translated."""
    heading, name = stack[-1].heading, stack[-1].source.name
    return translation_of(stack).text(heading.title.text) if heading else Path(name).stem


def about_of(stack: Stack) -> str:
    """The sentences under that title."""
    heading = stack[-1].heading
    return translation_of(stack).text(syntax.doc_of(heading)) if heading else ""


def sheet_paths(stack: Stack) -> list[Path]:
    """The files that its tables were read from."""
    return [sheet.path for layer in stack for sheet in layer.sheets if sheet.path]


def sheet_name(path: str) -> str:
    """What a trace calls a table: without the folders of whatever system."""
    return path.replace("\\", "/").rpartition("/")[2]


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
        same = next((known for known in stack if known.texts == layer.texts), None)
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
