"""Reads the sentences out of declarations: each under its conditions, and only those in force."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import attrs

from ruleplay.diagnostics.record import Diagnostic, warning
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Text, say
from ruleplay.model import tree
from ruleplay.model.compiled import Compiled
from ruleplay.model.outline import Inert, Passage, blocks_of
from ruleplay.model.types import Kind, core
from ruleplay.render.book.blocks import Paragraph, Run, Style, capital, plain
from ruleplay.render.book.conditions import Conditions, Siblings
from ruleplay.render.narration.names import Names

_JUMPS = (tree.Leave, tree.GoTo, tree.EndGame)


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


class _Place(NamedTuple):
    """Where a line stands."""

    reading: Reading
    covered: bool
    """Whether a sentence speaks for it. If none does, it gets the catalogue's words."""
    is_silent: bool
    """Whether its whole declaration has no sentence."""
    more_is_said: bool = False
    """Whether sentences come after it."""
    is_on_top: bool = True
    """Whether it is under no condition."""


class Prose:
    """For one game with its options. Declarations are read in the order of the book."""

    def __init__(self, game: Compiled, siblings: Siblings = tuple) -> None:
        self._game, self._outline, self._names = game, game.outline, Names(game)
        self.words = game.outline.paraphrases(self._names)
        self._conditions = Conditions(game, self.words, siblings)
        self._listed: dict[str, Reading] = {}
        """For each decision, the reading that has its rules."""
        self._told: set[Span] = set()
        """The additions that have been read."""
        self._limits: set[Paragraph] = set()
        """What the rules for decisions say. It is true wherever it stands."""
        self.anchor = ""
        """Of the entry that is being read."""
        self.decisions: dict[str, str] = {}
        """Those that can come up, each with the anchor where it first does."""
        self.rolls: set[Span] = set()
        self.used: set[str] = set()
        """The names in lines that can run, and in the conditions that rule others out."""
        self.tests: dict[tuple[Kind, int], list[Paragraph]] = {}
        """For a member, what the phases say under a test for just that one."""
        self.gaps: dict[Span, Diagnostic] = {}
        """The lines that needed words, and got none."""

    def read(self, passage: Passage, covered: bool = False) -> Reading:
        """Unless they are `covered`, lines without a sentence are paraphrased. What is added to
        the declaration stands where it runs."""
        reading = Reading()
        self._add(passage.key, reading, "before")
        reading.take(self._own(passage, covered))
        self._add(passage.key, reading, "after", "change")
        self.used.update(reading.names)
        return reading

    def _add(self, key: tuple[str, str], reading: Reading, *sides: str) -> None:
        for side, added in self._outline.additions.get(key, ()):
            if side in sides and added.span not in self._told:
                self._told.add(added.span)
                reading.take(self._own(added, covered=side == "change"))

    def _own(self, passage: Passage, covered: bool) -> Reading:
        reading = Reading(names=[*passage.names], places={passage.span})
        if passage.lines is None:
            reading.paragraphs += [plain(self._game.words.text(passage.doc))] * bool(passage.doc)
            return reading
        is_step = passage.key[0] in ("", "phase")
        place = _Place(reading, covered, not _speaks(passage.lines), is_on_top=is_step)
        told = self._block(passage.lines, place)
        if told is None:
            self.used.update(reading.names)
            return Reading(places={passage.span})
        reading.paragraphs += told
        return reading

    def _block(self, block: tree.Lines, place: _Place) -> list[Paragraph] | None:
        """None if nothing in it can happen. A sentence goes with the lines under it."""
        told: list[Paragraph] = []
        runs, alive, settled = list(_runs(block)), False, False
        for number, (sentence, lines) in enumerate(runs):
            said = [plain(self._game.words.text(sentence))] * bool(sentence)
            lives = not lines
            for at, line in enumerate(lines):
                if settled:
                    break
                more = place.more_is_said or bool(runs[number + 1 :]) or _speaks(lines[at + 1 :])
                own = place._replace(covered=place.covered or bool(sentence), more_is_said=more)
                if _needs_words(line, lines[:at], more):
                    own = own._replace(covered=False)
                if isinstance(line, tree.Case):
                    holds = self._judge(line.condition, place, explained=len(runs) > 1)
                    lives, settled = lives or holds is not False, holds is True
                    place.reading.names += self._outline.names_in(line.value.span) * (
                        holds is not False
                    )
                elif (inner := self._line(line, own)) is not None:
                    lives, said = True, said + inner
            told += said * (lives or (not number and sentence.endswith(":")))
            alive |= lives
        return told if alive else None

    def _judge(self, condition: tree.Expr | None, place: _Place, explained: bool) -> bool | None:
        """An option that picks among sentences is `explained` by them, and not shown again."""
        if condition is not None:
            names = self._outline.names_in(condition.span)
            for clause in self._conditions.open_clauses(condition):
                place.reading.names += self._outline.names_in(clause.span)
            options = [name for name in names if name in self._game.options]
            place.reading.names += options * (not explained)
            self.used.update(options)
        return self._conditions.settled(condition)

    def _line(self, line: tree.Node, place: _Place) -> list[Paragraph] | None:
        if isinstance(line, tree.If):
            return self._branches(line, place)
        blocks = _blocks(line)
        head_end = blocks[0][0].span if blocks else None
        place.reading.names += self._outline.names_in(line.span, head_end)
        if isinstance(line, tree.Roll):
            self.rolls.add(line.span)
        if isinstance(line, tree.Decision):
            told = self._step(line, place) + self._decision(line.name, place.reading)
            return told + self._under(say("plain/lead-no-choice"), line.otherwise, line, place)
        if isinstance(line, tree.Plan):
            told = self._block(line.body, place) or []
            return told + self._under(say("plain/lead-no-plan"), line.otherwise, line, place)
        if isinstance(line, Inert):
            return self._block(line.body, place._replace(covered=True)) or []
        if blocks:
            return self._under(self.words.step(line.span), blocks[0], line, place)
        return self._step(line, place)

    def _step(self, line: tree.Node, place: _Place) -> list[Paragraph]:
        if place.covered or (isinstance(line, tree.Let) and not place.is_silent):
            return []
        if words := self.words.step(line.span):
            return [plain(capital(words))]
        self.gaps[line.span] = warning("unworded.step", line.span)
        return [plain(say("plain/no-words"), Style.NOTE)]

    def _under(
        self, lead: Text | None, block: tree.Lines, head: tree.Node, place: _Place
    ) -> list[Paragraph]:
        told = self._block(block, place._replace(is_on_top=False))
        if not told or (place.covered and self._limits.issuperset(told)):
            return told or []
        return self._led(lead, told, block, head.span)

    def _led(
        self, lead: Text | None, told: list[Paragraph], block: tree.Lines, span: Span
    ) -> list[Paragraph]:
        """The paragraphs of a block under its own condition, or else under `lead`."""
        if own := _own_lead(block, told):
            lead, told = own
        elif lead is None:
            self.gaps[span] = warning("unworded.condition", span)
            lead = say("plain/lead-unknown")
        return [plain(capital(lead), Style.LEAD), *(p._replace(depth=p.depth + 1) for p in told)]

    def _branches(self, line: tree.If, place: _Place) -> list[Paragraph] | None:
        told: list[Paragraph] = []
        limits: list[Paragraph] = []
        unsaid: list[tree.Expr] = []
        alive, is_first, explained = False, True, _speaks([line])
        ways = [(one.condition, one.body) for one in line.branches]
        for condition, block in (*ways, (None, line.otherwise)):
            holds = self._judge(condition, place, explained)
            if holds is False:
                continue
            is_sure = bool(holds and is_first)
            inner = self._block(block, place if is_sure else place._replace(is_on_top=False))
            if is_sure:
                return own[1] if inner and (own := _own_lead(block, inner)) else inner
            asked = None if holds else condition
            if inner and place.covered and self._limits.issuperset(inner):
                limits, inner = limits + inner, []
            if inner:
                lead = self._conditions.lead(asked, unsaid, follows=bool(told))
                led = self._led(lead, inner, block, (asked or line).span)
                if place.is_on_top and is_first and (member := _member_tested(asked)):
                    self.tests.setdefault(member, []).extend(led)
                told += led
            elif asked:
                unsaid.append(asked)
            alive, is_first = alive or inner is not None, False
            if holds:
                break
        return limits + told if alive else None

    def _decision(self, name: str, reading: Reading) -> list[Paragraph]:
        """The rules that limit it, between what is added before and after it."""
        around = Reading()
        self._add(("decision", name), around, "before")
        anchor = self.decisions.setdefault(name, self.anchor)
        if name not in self._listed:
            for limit in self._outline.limits.get(name, ()):
                own = self.read(limit)
                if own.paragraphs:
                    self._listed[name] = reading
                own.paragraphs = [
                    one._replace(style=Style.RULE) if one.style is Style.TEXT else one
                    for one in own.paragraphs
                ]
                self._limits.update(own.paragraphs)
                around.take(own)
        elif self._listed[name] is not reading:
            again = say("book/rules-again", decision=self._names.of(name))
            around.paragraphs.append(Paragraph((Run(again, link=anchor),), Style.NOTE))
            self._limits.add(around.paragraphs[-1])
        self._add(("decision", name), around, "after")
        reading.names += around.names
        reading.places |= around.places
        return around.paragraphs


def _own_lead(block: tree.Lines, told: list[Paragraph]) -> tuple[str, list[Paragraph]] | None:
    """A block's first line, if it is a sentence that ends in a colon; and what is said after it."""
    first = next(_as_written(block), None)
    if not (isinstance(first, tree.Sentence) and first.text.endswith(":")):
        return None
    lead, colon, rest = told[0].text.partition(": ")
    return lead + colon.strip(), [plain(rest)] * bool(rest) + told[1:]


def _needs_words(line: tree.Node, above: Sequence[tree.Node], more_is_said: bool) -> bool:
    """Whether it is an `if` that ends something, too far below a sentence to be meant by it."""
    if not isinstance(line, tree.If) or _speaks([line]):
        return False
    jumps = [node for node in _within([line]) if isinstance(node, _JUMPS)]
    far = (tree.Scope.TURN, tree.Scope.ROUND)
    if not any(more_is_said or getattr(jump, "scope", far[0]) in far for jump in jumps):
        return False
    between = [one for one in above if not isinstance(one, tree.Let) and not _is_exit(one)]
    if between and isinstance(choice := between[-1], tree.Decision) and choice.way_out:
        return line.branches[0].condition.span.text.split()[1:] != ["is", choice.way_out]
    return bool(between)


def _is_exit(line: tree.Node) -> bool:
    is_silent_if = isinstance(line, tree.If) and not _speaks([line])
    return is_silent_if and any(isinstance(node, _JUMPS) for node in _within([line]))


def _member_tested(condition: tree.Expr | None) -> tuple[Kind, int] | None:
    if isinstance(condition, tree.Compare) and condition.operator == "is":
        member = tree.bare(condition.right)
        if isinstance(kind := core(member.type), Kind) and member.type is kind and member.constant:
            return kind, member.constant[0]
    return None


def _speaks(lines: Sequence[tree.Node]) -> bool:
    return any(isinstance(node, tree.Sentence) for node in _within(lines))


def _blocks(line: tree.Node) -> list[tree.Lines]:
    """Those that are written under it."""
    blocks = [line.body.lines] if isinstance(line, tree.Later) else blocks_of(line)
    if isinstance(line, tree.If):
        blocks[:0] = (branch.body for branch in line.branches)
    return [own for block in blocks if (own := tuple(_as_written(block)))]


def _within(lines: Sequence[tree.Node]) -> Iterator[tree.Node]:
    """Unlike `tree.walk`, it keeps out of the events that a line sets off."""
    for line in _as_written(tuple(lines)):
        yield line
        for block in _blocks(line):
            yield from _within(block)


def _as_written(block: tree.Lines) -> Iterator[tree.Node]:
    for line in block:
        if isinstance(line, tree.Extended):
            yield from _as_written(line.body)
        elif not isinstance(line, tree.Settle | tree.Added | tree.Closing):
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
