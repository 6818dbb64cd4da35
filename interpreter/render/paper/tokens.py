"""The small things of a game: pawns, marks, counters and dice, to cut out or to find in a box."""

import math
import textwrap
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import cycle, pairwise
from typing import NamedTuple

from ruleplay.diagnostics.words import say
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import SiteKind
from ruleplay.model.looks import COLOURS
from ruleplay.model.placements import Placements
from ruleplay.model.types import TRUTH, ListOf, Number, Plain, SetOf, bounds, core
from ruleplay.render.book.blocks import capital
from ruleplay.render.covers import holds_placements, mark_of
from ruleplay.render.owners import owner_name
from ruleplay.render.palette import INK, Paint, Palette, blend
from ruleplay.render.paper.boards import Board
from ruleplay.render.paper.names import name_of, value_of
from ruleplay.render.paper.trials import Trials, contents, held_in
from ruleplay.render.paper.typesetter import Typesetter
from ruleplay.render.picture import tokens
from ruleplay.render.picture.coordinates import PITCH, Frame
from ruleplay.render.picture.drawing import is_piece
from ruleplay.render.picture.hulls import whole_hull
from ruleplay.render.picture.shapes import Shape, box, disc, label
from ruleplay.render.stacks import pieces_of
from ruleplay.runtime.view import marks_fields

_ROUND = Frame(-26 - 26j, 52 + 52j)
_TOKEN, _STICKER = 18, 14
"""Millimetres. The stickers fit a die of 16."""
_MOST_ONES, _MOST_ON_FIELDS, _MOST_MEMBERS = 30, 200, 20
_IN_SHOPS = (4, 6, 8, 10, 12, 20)
_COINS = [
    blend(COLOURS[name], "#ffffff", 0.45)
    for name in ("gold", "blue", "green", "red", "violet", "grey")
]
"""One for each sort of counters, so that heaps of them can be told apart."""


class Token(NamedTuple):
    """`size` is in millimetres."""

    figure: str
    size: complex
    copies: int
    has_outline: bool = False


class Batch(NamedTuple):
    """Tokens under one heading, which is also their line in the list of contents."""

    heading: str
    tokens: list[Token]


def has_tokens(palette: Palette, attribute: Attribute) -> bool:
    """Whether it is a small set of numbers or colours, each of which is a thing to hold."""
    kind = core(attribute.type)
    if not isinstance(attribute.type, SetOf) or kind is None:
        return False
    is_small = bounds(kind).high - bounds(kind).low < _MOST_MEMBERS
    return is_small and (isinstance(kind, Number) or all(p.is_a_colour for p in palette.of(kind)))


def _enough(peaks: list[int], most: int) -> int:
    """A number that nearly all games reach is the rules' own limit. Any other is doubled."""
    peak = max(peaks)
    is_limit = peak and peaks.count(peak) >= len(peaks) - 1
    return min(most, peak if is_limit else 2 * peak + 4)


class Tokens:
    """`batches` are printed, and `needs` say what else to fetch."""

    def __init__(
        self,
        game: Compiled,
        trials: Trials,
        board: Board | None,
        cards: Container[Attribute],
        setter: Typesetter,
    ) -> None:
        self._game, self._palette, self._trials = game, Palette(game), trials
        self._board, self._setter = board, setter
        self._size = min(20, 0.9 * board.field) if board and not board.is_plan else _TOKEN
        self.batches: list[Batch] = []
        self.needs: list[str] = []
        self._coins = cycle(_COINS)
        self._dice()
        declared = {passage.span for passage in game.outline.all("attribute")}
        for attribute in game.attributes:
            is_on_table = not (attribute in cards or attribute.per_turn or attribute.out_of_sight)
            if is_on_table and attribute.span in declared:
                self._attribute(attribute)

    def _token(self, shapes: list[Shape], copies: int, size: float = 0) -> Token:
        return Token(self._setter.figure(shapes, _ROUND), (size or self._size) * (1 + 1j), copies)

    def _disc(self, paint: Paint, copies: int, number: str = "") -> Token:
        paint = paint._replace(shape="plain" if paint.shape == "plain" else "disc")
        return self._token(tokens.piece(paint, number=number), copies)

    def _named(self, name: str, value: str, copies: int, colour: str | None = None) -> Token:
        paint = Paint("", "", colour or _COINS[0], None)
        rows = textwrap.wrap(name, 10, max_lines=2 if value else 4, placeholder="…")
        top = 8 if value else -4.5 * (len(rows) - 1)
        shapes = [
            disc(0j, 24, "dot", fill=paint.colour),
            label(value, -7j, 20, paint.ink, 38),
            *(label(row, (top + 9 * at) * 1j, 8.5, paint.ink) for at, row in enumerate(rows)),
        ]
        return self._token(shapes, copies)

    def _add(self, key: str, found: Iterable[Token], name: str) -> None:
        if found := [token for token in found if token.copies]:
            count = sum(token.copies for token in found)
            self.batches.append(Batch(say(key, count=count, name=capital(name)), found))

    def _attribute(self, attribute: Attribute) -> None:
        game, name = self._game, name_of(self._game, attribute.name)
        is_loose = attribute in self._board.loose if self._board else game.fields in attribute.kinds
        if is_piece(game, attribute):
            if attribute.owner and attribute.owner is not game.players:
                name = name_of(game, attribute.owner.name)
            self._add("paper/pieces", self._pieces(attribute), name=name)
            self.needs.append(say("paper/need-pawns", count=attribute.count, name=name))
        elif attribute.address is None:
            return
        elif holds_placements(attribute):
            self._add("paper/pieces", self._shapes(attribute), name=name)
        elif marks_fields(game, attribute):
            self._add("paper/tokens", self._marks(attribute), name=name)
        elif isinstance(attribute.type, Number):
            self._add("paper/counters", self._counters(attribute, is_loose), name=name)
        elif is_loose:
            self._add("paper/tokens", self._on_fields(attribute), name=name)
        elif attribute.type is TRUTH and game.fields not in attribute.kinds and attribute.owner:
            self._add("paper/tokens", [self._named(name, "", attribute.count)], name=name)
        elif has_tokens(self._palette, attribute) and (kind := core(attribute.type)):
            words = range(bounds(kind).low, bounds(kind).high + 1)
            found = (self._member(attribute, kind, word, attribute.count) for word in words)
            self._add("paper/tokens", found, name=name)

    def _member(self, attribute: Attribute, kind: Plain, word: int, copies: int) -> Token:
        if pieces := pieces_of(self._game, self._palette, attribute):
            return self._disc(pieces[word], copies)
        if isinstance(kind, Number) or kind is TRUTH:
            return self._named(
                name_of(self._game, attribute.name), str(word) * (kind is not TRUTH), copies
            )
        paint = self._palette.of(kind)[word]
        if kind is self._game.players:
            return self._disc(paint, copies)
        return self._named(paint.name, paint.sign, copies, paint.colour)

    def _pieces(self, attribute: Attribute) -> Iterator[Token]:
        for index in range(attribute.count):
            name = owner_name(self._game, attribute, index)
            if attribute.seats:
                yield self._disc(self._palette.players[attribute.seats[index]], 1, name[:2])
            else:
                own = self._palette.of(attribute.owner)[index] if attribute.owner else None
                yield self._named(
                    name or name_of(self._game, attribute.name), "", 1, own and own.colour
                )

    def _marks(self, attribute: Attribute) -> Iterator[Token]:
        """Each owner gets as many as any of them needs."""
        fields = len(self._game.fields or ())
        courses = [
            [[len(contents(attribute.type, words)) for words in values] for values in course]
            for course in self._trials.courses(attribute)
        ]
        copies = _enough([max(map(max, course)) for course in courses], fields)
        steps = (pair for course in courses for pair in pairwise(course))
        if all(sum(old) <= sum(new) and max(new) - min(new) <= 1 for old, new in steps):
            copies = min(copies, math.ceil(fields / attribute.count))  # They take turns to fill it.
        for index in range(attribute.count):
            seat = attribute.seats[index] if attribute.seats else None
            paint = mark_of(attribute, self._palette, seat)
            if paint := paint or (None if seat is None else self._palette.players[seat]):
                yield self._disc(paint, copies)
            else:
                name = owner_name(self._game, attribute, index) or name_of(
                    self._game, attribute.name
                )
                yield self._named(name, "", copies)

    def _on_fields(self, attribute: Attribute) -> Iterator[Token]:
        kind, peaks = core(attribute.type), []
        for course in self._trials.courses(attribute):
            peaks.append(Counter[int]())
            for values in set(course):
                peaks[-1] |= held_in(attribute, values)
        for word in sorted(set[int]().union(*peaks)):
            if kind and (word or kind is not TRUTH):
                copies = _enough([peak[word] for peak in peaks], _MOST_ON_FIELDS)
                yield self._member(attribute, kind, word, copies)

    def _counters(self, attribute: Attribute, on_fields: bool) -> Iterator[Token]:
        """For what lies on fields, or is earned and spent. The score sheet has other numbers."""
        assert isinstance(attribute.type, Number)
        if not on_fields and (attribute.per_round or attribute.secret or attribute.kinds[1:]):
            return
        courses = [
            [[words[0] for words in values] for values in course]
            for course in self._trials.courses(attribute)
        ]
        pairs = (pair for course in courses for pair in pairwise(course))
        steps = {step for pair in pairs for step in zip(*pair, strict=True)}
        is_spent = any(old > new > 0 for old, new in steps) and min(map(min, steps)) >= 0
        if not on_fields and not (is_spent and any(old < new for old, new in steps)):
            return
        peaks = [max(sum(map(abs, numbers)) for numbers in course) for course in courses]
        left = _enough(peaks, attribute.count * max(map(abs, attribute.type)))
        name, worth, colour = name_of(self._game, attribute.name), 1, next(self._coins)
        while left > (_MOST_ON_FIELDS if on_fields else _MOST_ONES):
            # Enough small ones for everybody to make change.
            copies = min(_MOST_ON_FIELDS, max(10, 5 * attribute.count))
            yield self._named(name, str(worth), copies, colour)
            left, worth = math.ceil((left - copies) / 5), 5 * worth
        yield self._named(name, str(worth), max(0, left), colour)

    def _shapes(self, attribute: Attribute) -> Iterator[Token]:
        """At the board's scale. An owner that has a shape's name has that shape, any other all."""
        kind, board = core(attribute.type), self._game.board
        assert isinstance(kind, Placements) and board and board.tiling and self._board
        for index in range(attribute.count):
            owners = [str(of.members[at]) for of, at in attribute.owners(index)]
            seat = attribute.seats[index] if attribute.seats else None
            paint = tokens.NEUTRAL if seat is None else self._palette.players[seat]
            for name in [name for name in kind.shapes if name in owners] or kind.shapes:
                cells = sorted(kind.shapes[name].cells)
                points = [complex(*board.tiling.position(*cell)) * PITCH for cell in cells]
                frame = Frame.around(points, 0.44 * PITCH)
                shapes = [
                    *whole_hull(points, PITCH, paint.colour or INK),
                    label(name_of(self._game, name), points[0], 14, paint.ink, 54),
                ]
                figure = self._setter.figure(shapes, frame)
                yield Token(figure, frame.size * self._board.scale, 1, has_outline=True)

    def _dice(self) -> None:
        game = self._game
        rolled = {site.name for site in game.sites if site.kind is SiteKind.ROLL}
        usual = Counter[int]()
        for name, (of, faces) in game.dice.items():
            held = sum(
                cup.count * cup.type.capacity
                for cup in game.attributes
                if isinstance(cup.type, ListOf) and cup.type.item == of and not cup.per_turn
            )
            copies = max(1, held // len(game.dice)) * (name in rolled)
            is_plain = isinstance(of, Number) and sorted(faces) == [*range(1, len(faces) + 1)]
            if is_plain and len(faces) in _IN_SHOPS:
                usual[len(faces)] += copies
            elif copies:
                self._own_die(name, of, faces, copies)
        for sides, count in (+usual).items():
            key = "paper/need-dice" if sides == 6 else "paper/need-dice-with-sides"
            self.needs.append(say(key, count=count, sides=sides))

    def _own_die(self, name: str, of: Plain, faces: tuple[int, ...], copies: int) -> None:
        """Stickers, if a cube can have its faces; else lots to draw."""
        on_cube, body = 6 % len(faces) == 0, self._palette.look("Die", name).colour
        faces *= 6 // len(faces) if on_cube else 1
        found = []
        for face in faces:
            _, *marks = tokens.die_face(self._palette, of, face, body)
            shapes = [box(0j, 40 + 40j, 0, "", body or "#ffffff"), *marks]
            figure = self._setter.figure(shapes, Frame(-20 - 20j, 40 + 40j))
            found.append(Token(figure, (_STICKER if on_cube else _TOKEN) * (1 + 1j), copies))
        self._add(
            "paper/stickers" if on_cube else "paper/lots", found, name=name_of(self._game, name)
        )
        if on_cube:
            names = (value_of(self._game, of, face) for face in faces)
            key = [say("paper/die-face", pips=at, face=face) for at, face in enumerate(names, 1)]
            self.needs.append(
                say("paper/need-blank-dice", count=copies, name=name_of(self._game, name), key=key)
            )
        else:
            self.needs.append(say("paper/need-cup", name=name_of(self._game, name)))
