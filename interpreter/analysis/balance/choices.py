"""Sorts the options of all decisions into choices: few enough to try, and in the game's words."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ruleplay.analysis.balance.naming import Naming
from ruleplay.analysis.bots.native_game import stages_of
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.machine.native.kernels import Ints
from ruleplay.model import steps, values
from ruleplay.model.board import Board, Field
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import Domain, Site, SiteKind
from ruleplay.model.placements import Placements
from ruleplay.model.types import Kind, Number, Plain, SetOf, bounds

_MOST_ALONE, _MOST_NUMBERS, _MOST_CARDS = 24, 13, 400
"""So many things, numbers or cards of a table are a choice each. More are grouped."""
_RUNS = 6
_MOST_NAMED = 64
"""Of things that fall into no groups."""


class Choice(NamedTuple):
    """The options of a decision that have one value, or one sort of value, in one part."""

    decision: str
    part: str
    """Empty if the decision has only one, and for its way out."""
    label: Text
    naming: Naming
    is_way_out: bool = False
    is_card: bool = False

    @property
    def name(self) -> Phrase:
        """`buy: old_forge`, as the rule file writes it."""
        key = "choice/part" if self.part else "choice/whole"
        return Phrase(key, decision=self.decision, part=self.part, label=self.label)

    @property
    def called(self) -> Phrase:
        """`buy: Old Forge`, for people."""
        return Phrase("choice/whole", decision=self.called_decision, label=self.called_label)

    @property
    def called_decision(self) -> Phrase:
        """With its part."""
        names = [self.naming.name(name) for name in self[:2] if name]
        return Phrase("list/sentences", sentences=names)

    @property
    def called_label(self) -> Text:
        """`Old Forge`."""
        return self.naming.label(self.label)


class Choices:
    """A step of the machine is a site, or one stage of a wide one. Each of its options belongs to
    the choices `members[starts[at]:starts[at + 1]]`, where `at = first_option[step] + option`."""

    def __init__(self, game: Compiled) -> None:
        self._game = game
        self._numbers: dict[Choice, int] = {}
        self._known: dict[tuple[str, str, Plain], list[list[int]]] = {}
        self.left_out: dict[str, None] = {}
        """The decisions that have a part whose values cannot be grouped."""
        first_step, first_option, options = [], [0], []
        for site in game.sites:
            first_step.append(len(first_option) - 1)
            for step in self._steps(site) if site.kind is SiteKind.DECISION else ():
                options += step
                first_option.append(len(options))
        self.all = list(self._numbers)
        self.first_step, self.first_option = _ints(first_step), _ints(first_option)
        self.starts = np.cumsum([0, *map(len, options)], dtype=np.int64)
        self.members = _ints([choice for option in options for choice in option])

    def _number(self, choice: Choice) -> int:
        return self._numbers.setdefault(choice, len(self._numbers))

    def _steps(self, site: Site) -> Iterator[list[list[int]]]:
        way_out = Choice(site.name, "", site.way_out or "", Naming(self._game.words), True)
        out = [self._number(way_out)] if site.way_out else []
        if not site.wide:
            tables = [self._of_codes(site, part) for part in site.parts]
            found = (zip(tables, site.codes(n), strict=True) for n in range(site.combinations))
            yield [*([one for table, code in o for one in table[code]] for o in found), out]
            return
        stages = stages_of(site)
        for at, (part, _) in enumerate(stages):
            if out and at == 0:
                yield [out * (step == steps.WAY_OUT) for step in range(2)]
            elif part is not None:
                yield self._of_things(site, site.parts[part])
            elif (counted := stages[at + 1][0] if stages[at + 1 :] else None) is not None and (
                most := site.parts[counted].most
            ):
                yield self._of_counts(site, site.parts[counted], most)
            else:
                self.left_out[site.name] = None
                yield []

    def _of_codes(self, site: Site, part: Domain) -> list[list[int]]:
        things = self._of_things(site, part)
        if not isinstance(part.type, SetOf):
            return things
        counts = self._of_counts(site, part, len(things))
        sets = map(part.things, range(part.size))
        return [[*{n for one in own for n in things[one]}, *counts[len(own)]] for own in sets]

    def _of_counts(self, site: Site, part: Domain, most: int) -> list[list[int]]:
        name = part.name * (len(site.parts) > 1)
        some = (Phrase("choice/how-many", count=count) for count in range(1, most + 1))
        labels = [Phrase("choice/none"), *some]
        naming = Naming(self._game.words)
        return [[self._number(Choice(site.name, name, label, naming))] for label in labels]

    def _of_things(self, site: Site, part: Domain) -> list[list[int]]:
        name, is_card = part.name * (len(site.parts) > 1), _is_table(self._game, part.item)
        if (key := (site.name, name, part.item)) not in self._known:
            labels, naming = _labels(self._game, part.item), Naming(self._game.words, part.item)
            if not any(labels):
                self.left_out[site.name] = None
            if part.type is not part.item:
                labels = [[Phrase("choice/among", label=one) for one in own] for own in labels]
            self._known[key] = [
                [self._number(Choice(site.name, name, one, naming, is_card=is_card)) for one in own]
                for own in labels
            ]
        return self._known[key]


def _ints(numbers: Sequence[int]) -> Ints:
    return np.array(numbers, np.int64)


def _is_table(game: Compiled, of: Plain) -> bool:
    return any(column.kind is of for column in game.tree.columns)


def _labels(game: Compiled, of: Plain) -> list[list[Text]]:
    """For each value, the groups that it is in."""
    low, high = bounds(of)
    texts, board = [values.show(of, (word,)) for word in range(low, high + 1)], game.board
    most = _MOST_NUMBERS if isinstance(of, Number) else _MOST_ALONE
    if len(texts) <= (_MOST_CARDS if _is_table(game, of) else most):
        return [[text] for text in texts]
    if board and board.tiling and not board.tiles:
        fields = list(board.fields.values())
        if of is game.fields:
            return [[Phrase(f"choice/{_zone(board, field)}")] for field in fields]
        if isinstance(of, Placements):
            zones = ({_zone(board, fields[at]) for at in cover} for cover in of.covers)
            edges = (bool(own & {"corner", "edge", "by-corner"}) for own in zones)
            return [[Phrase("choice/at-edge" if edge else "choice/off-edge")] for edge in edges]
    if isinstance(of, Number) or (of is game.fields and board and not board.tiles):
        size = -(-len(texts) // _RUNS)
        runs = [texts[at - at % size :][:size] for at in range(len(texts))]
        return [[Phrase("figures/range", low=r[0], high=r[-1]) if r[1:] else r[0]] for r in runs]
    if isinstance(of, Kind) and of.parts:
        firsts, seconds = (_traits(*part) for part in of.parts)
        return [[first, second] for second in seconds for first in firsts]
    return [[text] * (len(texts) <= _MOST_NAMED) for text in texts]


def _traits(name: str, of: Plain) -> list[Text]:
    """`rank ace`, `rank king` and so on."""
    low, high = bounds(of)
    texts = (values.show(of, (word,)) for word in range(low, high + 1))
    return [Phrase("choice/trait", name=name.lower(), value=text) for text in texts]


def _zone(board: Board, field: Field) -> str:
    """By how far a field of a grid is from the two nearest sides."""
    if not (field.cell and board.tiling):
        return "off-grid"
    (column, row), (columns, rows, _, reach) = field.cell, board.tiling
    across = min(column - 1, columns - column), min(row - 1, rows - row)
    nearest, second, _ = sorted([*across, reach - abs(column - row) if reach < inf else inf])
    if second <= 1:
        return "by-corner" if second else "corner"
    return "edge" if nearest == 0 else "by-edge" if nearest == 1 else "middle"
