"""Puts the events and the first values of attributes on the fields of the board in use."""

from ruleplay.compiler.check.boards import board_lines
from ruleplay.compiler.check.constants import constant
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.definitions import check_count, parameter_types
from ruleplay.compiler.check.pile_types import placed_cards
from ruleplay.diagnostics.record import RuleplayError, error, unknown
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import sort_named
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import join_words, split_words
from ruleplay.model import tree, values
from ruleplay.model.attributes import Attribute, Placed, Words
from ruleplay.model.board import Board, FieldName
from ruleplay.model.field_names import names_in
from ruleplay.model.types import Kind, PileOf, SetOf, core
from ruleplay.syntax import tree as syntax

_OTHER_OWNERS = ("player", "table", "turn")


class _Furnishing:
    """What lies on the fields, as the lines of the board are read."""

    def __init__(self, ctx: Checker, board: Board) -> None:
        self._ctx, self._board = ctx, board
        self._events = {event.name.text: event for event in ctx.rules.all(syntax.Event)}
        self.attributes = {a.name: a for a in ctx.attributes if a.owner is ctx.fields}
        self.values: dict[Attribute, dict[FieldName, Words]] = {
            a: {} for a in self.attributes.values()
        }
        self._set_at: dict[tuple[FieldName, str], Span] = {}
        self._items: dict[str, tuple[Attribute, Words]] = {}

    def _fields(self, ranges: tuple[syntax.FieldRange, ...]) -> list[FieldName | None]:
        """None stands for a field that a house rule removed."""
        found: list[FieldName | None] = []
        for name, span in names_in(ranges):
            gone = name in self._board.removed and name not in self._board.fields
            found.append(None if gone else self._board.existing(name, span).name)
        return found

    def place(self, line: syntax.Placement, changing: bool) -> None:
        names = self._fields(line.fields)
        if line.in_order and len(names) != len(line.items):
            raise error(
                "argument-count.in-order", line.span, fields=len(names), items=len(line.items)
            )
        for position, item in enumerate(line.items):
            targets = [
                name
                for name in (names[position : position + 1] if line.in_order else names)
                if name is not None
            ]
            with self._ctx.findings.gathering():
                self._item(item, targets, changing)

    def _claim(self, field: FieldName, what: str, span: Span, changing: bool) -> bool:
        """Whether this is the first time that this board or this change sets it."""
        earlier = self._set_at.get((field, what))
        self._set_at[field, what] = span
        if earlier and changing:
            self._ctx.rules.refuse_rivals(
                earlier, span, Phrase("thing/on-field", name=what, field=field)
            )
        return earlier is None or (changing and earlier.source is not span.source)

    def _once(self, field: FieldName, what: str, span: Span, changing: bool) -> None:
        earlier = self._set_at.get((field, what))
        if not self._claim(field, what, span, changing) and not changing:
            raise error(
                "duplicate", span, what=Phrase("thing/on-field", name=what, field=field)
            ).also(earlier, Phrase("label/first-one"))

    def _item(self, item: syntax.Node, targets: list[FieldName], changing: bool) -> None:
        name = item.name if isinstance(item, syntax.Call) else item
        if isinstance(name, syntax.Name) and ("event", name.text) in self._ctx.rules.removed:
            return
        if isinstance(name, syntax.Name) and name.text in self._events:
            arguments = item.arguments if isinstance(item, syntax.Call) else ()
            self._event(self._events[name.text], arguments, item.span, targets, changing)
            return
        attribute, words = (
            self._assignment(item) if isinstance(item, syntax.FieldValue) else self._bare(item)
        )
        held = self.values[attribute]
        for field in targets:
            if not isinstance(attribute.type, SetOf) or isinstance(item, syntax.FieldValue):
                self._once(field, attribute.name, item.span, changing)
                held[field] = words
            else:
                fresh = self._claim(field, attribute.name, item.span, changing)
                earlier = 0 if fresh else join_words(held.get(field, ()))
                held[field] = split_words(earlier | join_words(words), len(words))

    def _assignment(self, node: syntax.FieldValue) -> tuple[Attribute, Words]:
        if node.name.text not in self.attributes:
            raise unknown("attribute-of-fields", node.name.text, node.name.span, self.attributes)
        attribute = self.attributes[node.name.text]
        if isinstance(attribute.type, PileOf):
            return attribute, placed_cards(self._ctx, attribute.type, node.value)
        return attribute, constant(self._ctx, node.value, attribute.type)[1]

    def _lacks_an_attribute(self) -> bool:
        """Whether one that may be meant for the fields has an error, which is reported already."""
        return any(
            node.name.text in self._ctx.broken and node.owner.name.text not in _OTHER_OWNERS
            for node in self._ctx.rules.all(syntax.Attribute)
        )

    def _bare(self, item: syntax.Node) -> tuple[Attribute, Words]:
        """A member such as `red` goes to the one attribute that can hold it."""
        text = item.span.text
        if text not in self._items:
            kinds = {
                a: kind for a in self.attributes.values() if isinstance(kind := core(a.type), Kind)
            }
            fitting = [a for a, kind in kinds.items() if text in kind.index]
            if len(fitting) > 1:
                raise error(
                    "ambiguous.attribute",
                    item.span,
                    name=text,
                    attributes=[a.name for a in fitting],
                    first=fitting[0].name,
                )
            if not fitting and self._lacks_an_attribute():
                raise RuleplayError()
            if not fitting:
                name = item.name if isinstance(item, syntax.Call) else item
                known = (
                    []
                    if isinstance(item, syntax.Call)
                    else [t for k in kinds.values() for t in k.texts]
                )
                sorts = [kind.name.lower() for kind in kinds.values() if known]
                sorts = [*dict.fromkeys(sorts), *["event"] * bool(self._events or not sorts)]
                either = Phrase("list/any-of", items=list(map(sort_named, sorts)))
                what = either if sorts[1:] else sorts[0]
                raise unknown(what, name.span.text, name.span, [*known, *self._events])
            (attribute,) = fitting
            of = attribute.type
            words = values.encode(of.item if isinstance(of, PileOf) else of, text)
            assert words
            self._items[text] = (attribute, words)
        return self._items[text]

    def _event(
        self,
        event: syntax.Event,
        nodes: syntax.Nodes,
        span: Span,
        targets: list[FieldName],
        changing: bool,
    ) -> None:
        ctx = self._ctx
        check_count(event, len(nodes), span)
        types = parameter_types(ctx, event.parameters)
        arguments = tuple(constant(ctx, node, of) for node, of in zip(nodes, types, strict=True))
        for field in targets:
            self._once(field, event.name.text, span, changing)
            ctx.events[event.name.text][field] = Placed(arguments, span)
        with ctx.inside():
            for parameter, (of, words) in zip(event.parameters or (), arguments, strict=True):
                ctx.bind(parameter.name.text, tree.Literal(span, of, words), parameter.span)
            for line in event.body:
                if isinstance(line, syntax.FieldValue):
                    attribute, words = self._assignment(line)
                    for field in targets:
                        self._claim(field, attribute.name, span, changing)
                        self.values[attribute][field] = words

    def remove(self, line: syntax.RemoveItem) -> None:
        name = line.item
        for field in self._fields(line.fields):
            if field is None:
                continue
            if name.text in self._events:
                self._claim(field, name.text, line.span, True)
                there = self._ctx.events[name.text].pop(field, None) is not None
            else:
                attribute, words = self._bare(name)
                held = self.values[attribute].pop(field, ())
                there = held == words
                if isinstance(attribute.type, SetOf):
                    there = bool(join_words(held) & join_words(words))
                    self.values[attribute][field] = split_words(
                        join_words(held) & ~join_words(words), len(words)
                    )
            if not there:
                problem = error(
                    "nothing-to-change",
                    line.span,
                    what=Phrase("thing/on-field", name=name.text, field=field),
                    hint="",
                )
                raise problem.also(
                    self._board.fields[field].span, Phrase("label/field-is-declared-here")
                )


def furnish(ctx: Checker) -> dict[Attribute, dict[int, Words]]:
    """Puts the events on the fields, and gives the board's first values for attributes."""
    placed: dict[Attribute, dict[int, Words]] = {}
    if ctx.board and ctx.fields:
        furnishing = _Furnishing(ctx, ctx.board)
        for line, changing in board_lines(ctx):
            with ctx.findings.gathering():
                if isinstance(line, syntax.Placement):
                    furnishing.place(line, changing)
                elif isinstance(line, syntax.RemoveItem):
                    furnishing.remove(line)
        for attribute, found in furnishing.values.items():
            placed[attribute] = {ctx.fields.index[name]: words for name, words in found.items()}
    ctx.events_placed = True
    return placed
