"""Reads the sentences out of declarations, leaving out what the options in force rule out."""

from collections.abc import Iterator
from enum import StrEnum, auto
from itertools import groupby
from typing import NamedTuple

import attrs

from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import say
from ruleplay.machine.instructions import Op
from ruleplay.model import tree
from ruleplay.model.attributes import Words
from ruleplay.model.compiled import Compiled
from ruleplay.model.outline import ABOUT_SEATS, Passage, blocks_of
from ruleplay.render.palette import spoken


class Style(StrEnum):
    """What a paragraph is, and its class in book.css."""

    TEXT = auto()
    RULE = auto()  # it limits a choice
    AGAIN = auto()  # it refers to rules listed before
    CODE = auto()  # the file has no sentence
    WHERE = auto()  # the fields of an event
    LITERAL = auto()  # the value of a definition


class Paragraph(NamedTuple):
    """Of the book."""

    kind: Style
    text: str


@attrs.define
class Reading:
    """What a declaration says, and the names and declarations that it draws on."""

    paragraphs: list[Paragraph] = attrs.Factory(list)
    names: list[str] = attrs.Factory(list)
    places: set[Span] = attrs.Factory(set)

    def take(self, other: "Reading") -> None:
        """Goes on with another reading."""
        self.paragraphs += other.paragraphs
        self.names += other.names
        self.places |= other.places


class Prose:
    """For one game with its options. Declarations are read in the order of the book."""

    def __init__(self, game: Compiled) -> None:
        self._outline, self._options = game.outline, set(game.options)
        self._values: dict[Span, set[Words | None]] = {}
        """Of each clause of a condition, in all the ways in which it is used."""
        for node in game.tree.nodes():
            if isinstance(node, tree.Branch | tree.Case) and node.condition:
                for clause in _clauses(node.condition):
                    self._values.setdefault(clause.span, set()).add(clause.constant)
        self._listed: dict[str, Reading] = {}
        """For each decision, the reading that has its rules."""
        self._told: set[Span] = set()
        """The additions that have been read."""

    def read(self, passage: Passage, code: bool = True) -> Reading:
        """With `code`, a declaration without any sentence is quoted as it is written. What is
        added to it stands where it runs."""
        reading = Reading()
        self._add(passage.key, reading, "before")
        reading.take(self._own(passage, code))
        self._add(passage.key, reading, "after", "change")
        return reading

    def _add(self, key: tuple[str, str], reading: Reading, *sides: str) -> None:
        for side, added in self._outline.additions.get(key, ()):
            if side in sides and added.span not in self._told:
                self._told.add(added.span)
                reading.take(self._own(added, code=True))

    def _own(self, passage: Passage, code: bool) -> Reading:
        reading = Reading(names=[*passage.names], places={passage.span})
        if passage.lines is None:
            reading.paragraphs += [Paragraph(Style.TEXT, passage.doc)] * bool(passage.doc)
        elif not self._block(passage.lines, reading, opening=True):
            return Reading(names=reading.names, places={passage.span})
        if code and all(one.kind in (Style.RULE, Style.AGAIN) for one in reading.paragraphs):
            reading.paragraphs.insert(0, Paragraph(Style.CODE, passage.written))
        return reading

    def _decided(self, condition: tree.Expr | None) -> bool | None:
        """Whether a condition holds, if the options alone settle it."""
        if condition is None:
            return True
        if isinstance(condition, tree.Logic):
            sides = {self._decided(condition.left), self._decided(condition.right)}
            winning = condition.op is Op.OR
            return winning if winning in sides else None if None in sides else not winning
        names = set(self._outline.names_in(condition.span))
        # A book is for any number of players, though the checked game is for one.
        if names.isdisjoint(self._options) or names & ABOUT_SEATS:
            return None
        found = self._values[condition.span]
        return found == {(1,)} if found in ({(0,)}, {(1,)}) else None

    def _judge(self, condition: tree.Expr | None, reading: Reading) -> bool | None:
        """The same. Of a condition that is settled, only the options need explaining."""
        holds = self._decided(condition)
        names = self._outline.names_in(condition.span) if condition else ()
        reading.names += (name for name in names if holds is None or name in self._options)
        return holds

    def _block(self, block: tree.Lines, reading: Reading, opening: bool = False) -> bool:
        """Gives whether anything in it can happen. A sentence goes with the lines under it, but
        the one that opens a declaration with all of them."""
        first, alive, settled = len(reading.paragraphs), False, False
        for place, (sentence, lines) in enumerate(_runs(block)):
            start = len(reading.paragraphs)
            reading.paragraphs += [Paragraph(Style.TEXT, sentence)] * bool(sentence)
            lives = not lines
            for line in lines:
                if not settled:
                    lives |= self._line(line, reading)
                    settled = isinstance(line, tree.Case) and bool(self._decided(line.condition))
            if not lives and not (opening and place == 0):
                del reading.paragraphs[start:]
            alive |= lives
        if not alive:
            del reading.paragraphs[first:]
        return alive

    def _line(self, line: tree.Node, reading: Reading) -> bool:
        if isinstance(line, tree.If):
            alive = False
            for branch in line.branches:
                holds = self._judge(branch.condition, reading)
                alive |= holds is not False and self._block(branch.body, reading)
                if holds:
                    return alive
            return self._block(line.otherwise, reading) or alive
        if isinstance(line, tree.Case):
            alive = self._judge(line.condition, reading) is not False
            reading.names += self._outline.names_in(line.value.span) * alive
            return alive
        blocks = [line.body.lines] if isinstance(line, tree.Later) else blocks_of(line)
        blocks = [own for block in blocks if (own := tuple(_as_written(block)))]
        reading.names += self._outline.names_in(line.span, blocks[0][0].span if blocks else None)
        if isinstance(line, tree.Decision):
            self._add(("decision", line.name), reading, "before")
            self._limits_of(line.name, reading)
            self._add(("decision", line.name), reading, "after")
        for block in blocks:
            self._block(block, reading)
        return True

    def _limits_of(self, decision: str, reading: Reading) -> None:
        if decision in self._listed:
            again = Paragraph(Style.AGAIN, say("book/rules-again", decision=spoken(decision)))
            if self._listed[decision] is not reading and again not in reading.paragraphs:
                reading.paragraphs.append(again)
            return
        for limit in self._outline.limits.get(decision, ()):
            if limit.span not in reading.places:
                own = self.read(limit)
                if own.paragraphs:
                    self._listed[decision] = reading
                reading.places.add(limit.span)
                reading.names += own.names
                reading.paragraphs += (
                    one._replace(kind=Style.RULE) if one.kind is Style.TEXT else one
                    for one in own.paragraphs
                )


def _clauses(condition: tree.Expr) -> list[tree.Expr]:
    if isinstance(condition, tree.Logic):
        return _clauses(condition.left) + _clauses(condition.right)
    return [condition]


def _as_written(block: tree.Lines) -> Iterator[tree.Node]:
    for line in block:
        if isinstance(line, tree.Extended):
            yield from _as_written(line.body)
        elif not isinstance(line, tree.Settle | tree.Added):
            yield line


def _runs(block: tree.Lines) -> Iterator[tuple[str, list[tree.Node]]]:
    """Each paragraph of a block with the lines under it."""
    sentence = ""
    for is_text, lines in groupby(_as_written(block), lambda line: isinstance(line, tree.Sentence)):
        if is_text:
            sentence = " ".join(line.text for line in lines if isinstance(line, tree.Sentence))
        else:
            yield sentence, list(lines)
            sentence = ""
    if sentence:
        yield sentence, []
