"""Card tables: kinds whose members have columns, from the file or a sheet, with their changes."""

import re
from collections.abc import Collection, Mapping

from ruleplay.compiler.check.cells import Content, Reader, SheetCell, is_ambiguous
from ruleplay.compiler.check.constants import constant, resolve_type
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.sheet_rows import SheetRows, name_for
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.keys import declaration
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error, unknown, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree, values
from ruleplay.model.attributes import OptionValue, Words
from ruleplay.model.columns import Column
from ruleplay.model.setup import Setting
from ruleplay.model.types import TRUTH, Kind, Number, Optional, PictureCell, Type, core
from ruleplay.syntax import tree as syntax

_Cell = SheetCell | syntax.Node | None
_FILE_NAME = re.compile(r"\.(png|jpe?g|gif|webp|svg|bmp|tiff?|heic|avif|pdf|psd|eps)$", re.I)
_COPIES = Number(0, limits.CARDS)


class _Row:
    """`own` gives its name. Cells that are not in `cells` are those of its row in the sheet."""

    def __init__(self, own: SheetCell | syntax.Name, cells: dict[str, syntax.Node]) -> None:
        self.own, self.cells = own, cells


class Table:
    """See `CardTable`."""

    def __init__(
        self,
        ctx: Checker,
        node: syntax.Kind | syntax.TableKind | syntax.SheetKind,
        settings: Mapping[str, Setting],
    ) -> None:
        self._ctx, self._node, self._given = ctx, node, settings
        self._rows: dict[str, _Row] = {}
        self._sheet: SheetRows | None = None
        self._reading: set[str] = set()
        self.read: dict[str, Column] = {}
        self.settings: dict[str, OptionValue] = {}
        self._declared: dict[str, syntax.Column] = {}
        for column in getattr(node, "columns", None) or ():
            if self._declared.setdefault(column.name.text, column) is not column:
                raise error("duplicate.name", column.name.span, name=column.name.text)
        self.headings: Collection[str] = self._declared
        self._printed_columns: tuple[str, ...] = ("title", "text")
        if isinstance(node, syntax.SheetKind):
            self._take_sheet(node)
        elif isinstance(node, syntax.TableKind):
            for row in node.rows:
                if len(row.cells) != len(node.columns):
                    raise error(
                        "bad-table.cell-count",
                        row.span,
                        count=len(row.cells),
                        headings=list(self.headings),
                    )
                self._add(row.name.text, row.name, dict(zip(self.headings, row.cells, strict=True)))
        else:
            for member in node.members:
                assert isinstance(member, syntax.Name)
                self._add(member.text, member, {})
        if self._has_pictures():
            self._printed_columns += ("picture",)
        for change in ctx.rules.kind_changes.get(node.name.text, ()):
            self._change(change)
        for name, line in ctx.rules.settings.items():
            card, _, heading = name.partition(".")
            if heading and card in self._rows:
                value = syntax.SetOf(line.span, line.values) if line.values[1:] else line.values[0]
                self._rows[card].cells[self._known(heading, line.name.span)] = value
        if not self._rows:
            raise error("empty.table", node.name.span, name=node.name.text)
        self.kind = Kind(node.name.text, list(self._rows))
        self.spans = [row.own.span for row in self._rows.values()]
        self._note_printed()

    def _has_pictures(self) -> bool:
        """A column of that name may as well hold values, or notes for the artist."""
        cells = (self._cell(row, "picture") for row in self._rows.values())
        return "picture" not in self.headings or any(
            isinstance(cell, syntax.Text)
            or (isinstance(cell, SheetCell) and _FILE_NAME.search(cell.text))
            for cell in cells
        )

    def _note_picture(self, name: str, row: _Row) -> None:
        cell, file = self._cell(row, "picture"), self._printed(row, "picture")
        if isinstance(cell, SheetCell):
            if not cell.is_empty:
                within = self._node.span.source
                self.kind.pictures[name] = PictureCell(file, cell.span, cell.place, within)
        elif cell and file:
            place = Phrase("paper/row-of", name=name)
            self.kind.pictures[name] = PictureCell(file, cell.span, place, cell.span.source)

    def _note_printed(self) -> None:
        for name, row in self._rows.items():
            self.kind.rows[name] = row.own.span
            if "picture" in self._printed_columns:
                self._note_picture(name, row)
            if (title := self._printed(row, "title") or row.own.text) != name:
                self.kind.titles[name] = title
            if text := self._printed(row, "text"):
                self.kind.sentences[name] = text

    def _take_sheet(self, node: syntax.SheetKind) -> None:
        stack = self._ctx.rules.stack
        layer = next(layer for layer in stack if layer.source is node.span.source)
        used = {m.name.text for one in stack for m in survey(one.tree).all(syntax.Member)}
        used.update(self._declared)
        self._sheet = SheetRows(layer.sheet(node), node, used)
        self.headings = self._sheet.columns
        for column in self._declared.values():
            self._known(column.name.text, column.name.span)
        for name, own in self._sheet.cards({*used, *self._printed_columns, "copies"}):
            self._add(name, own, {})

    def _add(self, name: str, own: SheetCell | syntax.Name, cells: dict[str, syntax.Node]) -> None:
        if first := self._rows.get(name):
            problem = error("duplicate.name", own.span, name=name)
            if isinstance(own, SheetCell):
                problem = error("duplicate.card", own.span, name=name, place=own.place)
            raise problem.also(first.own.span, Phrase("label/first-one"))
        self._rows[name] = _Row(own, cells)
        if len(self._rows) > limits.MEMBERS:
            within_limit(len(self._rows), limits.MEMBERS, Phrase("table/cards"), self._node.span)

    def _known(self, heading: str, span: Span | None) -> str:
        if heading not in self.headings:
            raise unknown("column", heading, span, self.headings)
        return self._meant(heading)

    def _meant(self, heading: str) -> str:
        """A sheet may have its own word for `copies`, `title` or `text`."""
        columns = self._sheet.columns if self._sheet else {}
        place = columns.get(heading, ())
        special = ("copies", *self._printed_columns)
        return next((own for own in special if columns.get(own) == place), heading)

    def _row(self, name: syntax.Name) -> _Row:
        if name.text not in self._rows:
            raise unknown(self._node.name.text.lower(), name.text, name.span, self._rows)
        return self._rows[name.text]

    def _change(self, change: syntax.Node) -> None:
        if isinstance(change, syntax.SetCell):
            heading = self._known(change.column.text, change.column.span)
            self._row(change.row).cells[heading] = change.value
        elif isinstance(change, syntax.RemoveRows):
            for name in change.names:
                self._row(name)
                del self._rows[name.text]
        elif isinstance(change, syntax.AddRow):
            cells: dict[str, syntax.Node] = {}
            for cell in change.cells or ():
                if (heading := cell.name.text) in cells:
                    raise error("duplicate.name", cell.name.span, name=heading)
                is_printed = heading in self._printed_columns
                cells[heading if is_printed else self._known(heading, cell.span)] = cell.value
            if "copies" in self.headings:
                cells.setdefault("copies", syntax.Integer(change.span, 1))
            self._add(change.name.text, change.name, cells)

    def _cell(self, row: _Row, heading: str) -> _Cell:
        if heading in row.cells or not isinstance(row.own, SheetCell):
            return row.cells.get(heading)
        assert self._sheet
        columns = self._sheet.columns.get(heading)
        return self._sheet.cell(row.own.row, columns[0]) if columns else None

    def _printed(self, row: _Row, heading: str) -> str:
        cell = self._cell(row, heading)
        if cell is None or isinstance(cell, SheetCell | syntax.Text):
            return cell.text if cell else ""
        raise error("bad-table.unquoted", cell.span, name=heading)

    def head_of(self, heading: str) -> Span:
        """See `CardTable`."""
        if self._sheet:
            return self._sheet.heading_cell(self._sheet.columns[heading][0]).span
        return self._declared[heading].name.span

    def check(self) -> None:
        """What a rule file says is never a note."""
        written = [heading for row in self._rows.values() for heading in row.cells]
        for name, (_, span) in self._given.items():
            card, _, heading = name.partition(".")
            if heading and card in self._rows:
                if self._meant(heading) in self._printed_columns:
                    raise error("bad-table.printed", span, name=heading)
                written.append(self._known(heading, span))
        for heading in dict.fromkeys((*self._declared, *written, "copies")):
            if heading in self.headings and heading not in (*self._printed_columns, *self.read):
                with self._ctx.findings.gathering():
                    self.use(heading)

    def use(self, heading: str, span: Span | None = None) -> None:
        """See `CardTable`."""
        ctx, node = self._ctx, self._node
        if heading in self._printed_columns:
            raise error("bad-table.printed", span, name=heading)
        if heading in self._reading:
            raise error("recursion", span or node.name.span, name=heading)
        self._reading.add(heading)
        try:
            with ctx.elsewhere(procedures=(), in_rule=False):
                of, rows = self._column(heading)
        finally:
            self._reading.discard(heading)
        declared = declaration(("kind", node.name.text), node)
        shown = self._sheet.heading(heading) if self._sheet else ""
        self.read[heading] = column = Column(self.kind, heading, of, [*rows], declared, shown)
        for name, (data, place) in self._given.items():
            card, _, its = name.partition(".")
            if self._meant(its) == heading and card in self._rows:
                words = values.encode(of, data)
                if words is None:
                    hint = _nearest(of, str(data))
                    raise error(
                        "bad-option", place, name=name, allowed=values.allowed(of), hint=hint
                    )
                rows[self.kind.index[card]] = words
                self.settings[name] = column.cell(card)._replace(words=words)
        if isinstance(of, Number):
            of = Number(min(rows)[0], max(rows)[0])
        ctx.members[self.kind, heading] = (of, lambda: rows)

    def _column(self, heading: str) -> tuple[Type, list[Words]]:
        ctx, declared = self._ctx, self._declared.get(heading)
        if self._sheet and self._sheet.columns[heading][1:]:
            first, second = map(self._sheet.heading_cell, self._sheet.columns[heading][:2])
            problem = error("duplicate.column", second.span, place=second.place)
            raise problem.also(first.span, Phrase("label/first-one"))
        of = resolve_type(ctx, declared.type) if declared and declared.type else None
        of = _COPIES if heading == "copies" else of
        cells = [self._cell(row, heading) for row in self._rows.values()]
        contents = [self._content(cell, of) for cell in cells]
        reader = Reader([kind for kind in ctx.kinds if kind is not ctx.players])
        stated = (one for cell, one in zip(cells, contents, strict=True) if cell is not None)
        if of is None:
            of = reader.type_of(list(stated), heading)
            if isinstance(of, Kind) and of is not TRUTH and None in cells:
                of = Optional(of)
        if of is None:
            raise self._no_kind(heading, cells)
        rows = []
        known: dict[object, Words | None] = {}
        for name, cell, content in zip(self._rows, cells, contents, strict=True):
            said = content.text if isinstance(content, SheetCell) else cell
            words = known[said] = known.get(said) or reader.words(of, content)
            if words is None or (of is _COPIES and isinstance(cell, SheetCell) and not cell.text):
                raise self._misfit(of, name, heading, cell)
            rows.append(words)
        return of, rows

    def _content(self, cell: _Cell, of: Type | None) -> Content:
        """A member's name is left a word, since its column tells of which kind it is."""
        if cell is None or isinstance(cell, SheetCell):
            return cell
        if isinstance(cell, syntax.Integer):
            return cell.value
        if isinstance(cell, syntax.SetOf | syntax.ListOf):
            return tuple(self._content(item, core(of)) for item in cell.items or ())  # type: ignore[misc]
        meanings = self._ctx.symbols.get(cell.text) if isinstance(cell, syntax.Name) else None
        if meanings and isinstance(meanings[0][0], tree.Literal):
            self._ctx.references[cell.span] = meanings[0][1]
            return cell.span.text
        data = values.decode(*constant(self._ctx, cell, hint=of))
        return tuple(data) if isinstance(data, frozenset) else data

    def _no_kind(self, heading: str, cells: list[_Cell]) -> RuleplayError:
        typed = [cell for cell in cells if isinstance(cell, SheetCell) and not cell.is_empty]
        if not typed:
            return error("bad-table.untyped", self._node.name.span, name=heading)
        parts = (part for cell in typed for part in cell.text.split(","))
        words = list(dict.fromkeys(filter(None, (name_for(part, heading) for part in parts))))
        line = f"kind {heading.capitalize()}: {', '.join(words[:12])}{', ...' * bool(words[12:])}"
        first = typed[0]
        return error("bad-table.no-kind", first.span, place=first.place, text=first.text, line=line)

    def _misfit(self, of: Type, name: str, heading: str, cell: _Cell) -> RuleplayError:
        allowed = values.allowed(of)
        if not isinstance(cell, SheetCell):
            span = (cell or self._rows[name].own).span
            return error("bad-table.value", span, name=f"{name}.{heading}", allowed=allowed)
        which = "empty" if not cell.text else "ambiguous" if is_ambiguous(cell.text) else "cell"
        facts = {"place": cell.place, "text": cell.text, "hint": _nearest(of, cell.text)}
        return error(f"bad-table.{which}", cell.span, "", allowed=allowed, **facts)


def _nearest(of: Type, text: str) -> object:
    inner = core(of)
    return suggestion(text, inner.texts) if isinstance(inner, Kind) else ""
