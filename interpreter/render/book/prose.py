"""Reads the sentences out of declarations, leaving out what the options in force rule out."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import attrs

from ruleplay.compiler.scan import scan
from ruleplay.diagnostics.spans import Span
from ruleplay.model import tree, values
from ruleplay.model.attributes import Words
from ruleplay.model.types import Type
from ruleplay.render.palette import spoken
from ruleplay.runtime.game import Game
from ruleplay.syntax import tree as syntax

_LITERALS = (syntax.ListOf, syntax.SetOf, syntax.FieldNumber, syntax.Integer)


class Paragraph(NamedTuple):
    """`kind` is text, rule (it limits a choice), again (it refers to rules listed before), or code
    (where the file has no sentence)."""

    kind: str
    text: str


@attrs.define
class Reading:
    """What a declaration says, and the names and declarations that it draws on."""

    paragraphs: list[Paragraph] = attrs.Factory(list)
    names: list[str] = attrs.Factory(list)
    sources: list[syntax.Node] = attrs.Factory(list)


class Prose:
    """For one game with its options. Declarations are read in the order of the book."""

    def __init__(self, game: Game) -> None:
        compiled = game.compiled
        self._values: dict[Span, set[tuple[Type, Words | None]]] = {}
        for node in compiled.tree.nodes():
            if isinstance(node, tree.Expr):
                self._values.setdefault(node.span, set()).add((node.type, node.constant))
        self._options = set(compiled.options)
        self._limits = [
            node
            for node in compiled.rules.declarations.values()
            if isinstance(node, syntax.Rule | syntax.Allow)
        ]
        self._listed: dict[str, Reading] = {}
        """For each decision, the reading that has its rules."""

    def read(self, node: syntax.Node, code: bool = True) -> Reading:
        """With `code`, a declaration without any sentence is quoted as it is written."""
        reading = Reading(sources=[node])
        body: syntax.Nodes | None = getattr(node, "body", None)
        if body is None:
            self._mention(node, reading)
            reading.paragraphs += [Paragraph("text", doc)] if (doc := syntax.doc_of(node)) else []
        else:
            self._mention(getattr(node, "parameters", None) or (), reading)
            if not self._block(body, reading, opening=True):
                return Reading(names=reading.names, sources=[node])
        if code and all(paragraph.kind in ("rule", "again") for paragraph in reading.paragraphs):
            reading.paragraphs.insert(0, Paragraph("code", _source_text(node)))
        return reading

    def literal(self, node: syntax.Definition) -> str:
        """The value of a definition that only writes one down."""
        cases = [line for line in node.body if not isinstance(line, syntax.Sentence)]
        (case, *others) = cases
        if others or not isinstance(case, syntax.Case) or not isinstance(case.value, _LITERALS):
            return ""
        of, words = next(iter(self._values.get(case.value.span, ())), (None, None))
        return values.show(of, words).strip("[]{}") if of and words else ""

    def _decided(self, condition: syntax.Node | None) -> bool | None:
        """Whether a condition holds, if the options alone settle it."""
        if condition is None:
            return True
        if isinstance(condition, syntax.Logic):
            sides = {self._decided(condition.left), self._decided(condition.right)}
            winning = condition.operator == "or"
            return winning if winning in sides else None if None in sides else not winning
        names = scan(condition).names
        # A book is for any number of players, though the program is for one.
        if names.isdisjoint(self._options) or names & {"players", "opponents", "Player"}:
            return None
        found = {words for _, words in self._values.get(condition.span, ())}
        return found == {(1,)} if found in ({(0,)}, {(1,)}) else None

    def _block(self, block: syntax.Nodes, reading: Reading, opening: bool = False) -> bool:
        """Gives whether anything in it can happen. A sentence goes with the lines under it, but
        the one that opens a declaration with all of them."""
        first, alive, settled = len(reading.paragraphs), False, False
        for place, (sentence, lines) in enumerate(_runs(block)):
            start = len(reading.paragraphs)
            reading.paragraphs += [Paragraph("text", sentence)] * bool(sentence)
            lives = not lines
            for line in lines:
                if not settled:
                    lives |= self._line(line, reading)
                    settled = isinstance(line, syntax.Case) and bool(self._decided(line.condition))
            if not lives and not (opening and place == 0):
                del reading.paragraphs[start:]
            alive |= lives
        if not alive:
            del reading.paragraphs[first:]
        return alive

    def _line(self, line: syntax.Node, reading: Reading) -> bool:
        if isinstance(line, syntax.Conditional):
            alive = False
            for branch in line.branches:
                holds = self._decided(branch.condition)
                self._mention(branch.condition, reading, only_options=holds is not None)
                alive |= holds is not False and self._block(branch.body, reading)
                if holds:
                    return alive
            return self._block(line.otherwise or (), reading) or alive
        if isinstance(line, syntax.Case):
            holds = self._decided(line.condition)
            self._mention(line.condition, reading, only_options=holds is not None)
            self._mention(line.value if holds is not False else (), reading)
            return holds is not False
        decision = line.decision if isinstance(line, syntax.DecisionOtherwise) else line
        blocks = [getattr(line, part, None) for part in ("body", "otherwise")]
        self._mention(tuple(part for part in vars(line).values() if part not in blocks), reading)
        if isinstance(decision, syntax.Decision):
            self._limits_of(decision, reading)
        for block in blocks:
            self._block(block or (), reading)
        return True

    def _limits_of(self, decision: syntax.Decision, reading: Reading) -> None:
        name = decision.name.text
        if name in self._listed:
            again = Paragraph("again", f"The rules for “{spoken(name)}” above hold here too.")
            if self._listed[name] is not reading and again not in reading.paragraphs:
                reading.paragraphs.append(again)
            return
        for node in self._limits:
            if node.decision.text == name and node not in reading.sources:
                own = self.read(node)
                if own.paragraphs:
                    self._listed[name] = reading
                reading.sources.append(node)
                reading.names += own.names
                reading.paragraphs += (
                    one._replace(kind="rule") if one.kind == "text" else one
                    for one in own.paragraphs
                )

    def _mention(self, root: object, reading: Reading, only_options: bool = False) -> None:
        nodes = list(syntax.walk(root))
        after_dot = {node.name for node in nodes if isinstance(node, syntax.Member)}
        reading.names += (
            node.text
            for node in nodes
            if isinstance(node, syntax.Name) and node not in after_dot
            if not only_options or node.text in self._options
        )


def _runs(block: syntax.Nodes) -> Iterator[tuple[str, list[syntax.Node]]]:
    """Each paragraph of a block with the lines under it."""
    sentence = ""
    for is_text, lines in groupby(block, lambda line: isinstance(line, syntax.Sentence)):
        if is_text:
            sentence = " ".join(line.text for line in lines if isinstance(line, syntax.Sentence))
        else:
            yield sentence, list(lines)
            sentence = ""
    if sentence:
        yield sentence, []


def _source_text(node: syntax.Node) -> str:
    """A node's own span may run on over blank lines and comments, so its last word ends it."""
    words = (
        n for n in syntax.walk(node) if not any(True for _ in syntax.walk(tuple(vars(n).values())))
    )
    span = node.span
    last = max([span.line, *(n.span.end_line for n in words if n.span.source is span.source)])
    lines = span.source.lines[span.line - 1 : last]
    margin = len(lines[0]) - len(lines[0].lstrip())
    return "\n".join(line[margin:] for line in lines)
