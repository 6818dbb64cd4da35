"""How players, values and the things on a field are written."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from ruleplay.diagnostics.words import say
from ruleplay.model import values
from ruleplay.model.attributes import Attribute, Placed, Words
from ruleplay.model.board import FieldName
from ruleplay.model.compiled import Compiled
from ruleplay.model.looks import EVENT
from ruleplay.model.types import TRUTH, Kind, ListOf, Optional, PileOf, Plain, SetOf, core
from ruleplay.model.values import members
from ruleplay.render.covers import is_in_players_colour, mark_of, own_marks
from ruleplay.render.owners import owner_name, shared_with_field
from ruleplay.render.palette import INK, WHITE, Paint, Palette, initials
from ruleplay.render.piles import Run, spread
from ruleplay.render.stacks import Stack, Stacks
from ruleplay.render.terminal.text import Ink, Line, joined, width_of
from ruleplay.render.tiles import comes_with_tiles
from ruleplay.runtime.history import Slot
from ruleplay.runtime.view import Standing, is_on_board

_BACK = Ink("░░░", WHITE, "#344877", bare="[#]")


class Token(NamedTuple):
    """A piece, or a player's mark. Without a seat it is the table's."""

    seat: int | None
    suffix: str = ""


class Contents(NamedTuple):
    """What there is to see on a field."""

    name: str
    paints: list[Paint]
    marks: list[tuple[Paint, str]]
    """Each event, with its short sign."""
    values: list[Line]
    tokens: list[Token]
    stacks: Sequence[Stack] = ()


def chip(text: str, paint: Paint) -> Ink:
    """Text on a colour, or else in brackets."""
    return Ink(f" {text} ", paint.ink, paint.colour, bold=True, bare=f"[{text}]")


class Signs:
    """For one position. On a field a face-down card is a back, unless it is among `turned_up`."""

    def __init__(self, standing: Standing, turned_up: Container[Slot] | None = None) -> None:
        self._turned_up = turned_up
        self.standing, self.game = standing, standing.game
        self.palette = Palette(self.game)
        self._players = self.palette.players
        if any(paint.sign.isdecimal() for paint in self._players):  # They would pass for fields.
            lettered = zip(self._players, ascii_uppercase, strict=False)
            self._players = [paint._replace(sign=letter) for paint, letter in lettered]
        self.stacks = Stacks(self.game, self.palette)
        self.events = _event_signs(self.game, self.palette)

    def on_board_of(self, seat: int) -> "Signs":
        """For one player's copy of the board."""
        return Signs(self.standing.on_board_of(seat), self._turned_up)

    def token(self, token: Token) -> Ink:
        """At its full width."""
        paint = Paint("", "", WHITE, None) if token.seat is None else self._players[token.seat]
        return Ink(f"({paint.sign}{token.suffix})", paint.ink, paint.colour, bold=True)

    def crowd(self, tokens: list[Token], width: int) -> Line:
        """Tokens in the first form that fits: whole, tight, counted by player, or counted."""
        whole = list(map(self.token, tokens))
        tight = [ink._replace(text=ink.text[1:-1]) for ink in whole]
        seats = [token.seat for token in tokens]
        counted = [
            ink._replace(text=ink.text[1:-1] + f"×{count}" * (count > 1))  # noqa: RUF001
            for seat in dict.fromkeys(seats)
            for ink, count in [(self.token(Token(seat, "*" * (seat is None))), seats.count(seat))]
        ]
        spaced = joined([ink] for ink in tight)
        forms = (whole, spaced, tight, counted)
        fitting = (form for form in forms if width_of(form) <= width)
        return next(fitting, [Ink(f"×{len(tokens)}", bold=True)])  # noqa: RUF001

    def member(self, of: Plain | None, word: int, short: bool = False) -> Line:
        """A single value."""
        if not isinstance(of, Kind):
            return [Ink(str(word), bold=True)]
        if of is self.game.players:
            return [self.token(Token(word))]
        if of is self.game.fields:
            return [Ink(self.game.words.shown(of.members[word]), bold=True)]
        paint = self.palette.of(of)[word]
        text = paint.sign if paint.sign and (short or paint.shape == "card") else paint.name
        if paint.shape == "card":
            return [Ink(f" {text} ", paint.colour or INK, WHITE, bold=True, bare=f"[{text}]")]
        return [chip(text, paint)] if paint.colour else [Ink(text, bold=True)]

    def _cards(self, of: Plain, run: Run) -> Line:
        ink = _BACK
        if run.card is not None:
            paint = self.palette.card(of, run.card)
            ink = Ink(f" {paint.sign} ", paint.colour or INK, WHITE, True, bare=f"[{paint.sign}]")
            ink = Ink(f"({paint.sign})", dim=True) if run.covered else ink
        return [ink, Ink(f"×{run.times}" * (run.times > 1), dim=True)]  # noqa: RUF001

    def value(self, slot: Slot) -> list[Line]:
        """Any value, in pieces between which a line may break."""
        of, words, kind = slot[0].type, self.standing.values[slot], core(slot[0].type)
        if kind and (cards := spread(self.standing, slot)):
            size = [[Ink(f"{cards.size}:", bold=True)]] * (len(cards.runs) > 1 and bool(cards.size))
            rest = [[Ink("…", dim=True)]] * cards.goes_on
            shown = [self._cards(kind, run) for run in cards.runs]
            return size + shown + rest or [[Ink(say("narration/none"), dim=True)]]
        if words is None:
            return [[Ink("?", bold=True)]]
        items = members(of, words)
        many = isinstance(of, SetOf | ListOf)
        pieces = [self.member(core(of), item, many) for item in items]
        for piece in pieces[:-1]:
            if not piece[-1].ground and " " in piece[-1].text:
                piece.append(Ink(","))
        return pieces or [[Ink(say("narration/none"), dim=True)]]

    def contents(self) -> dict[FieldName, Contents]:
        """For each field."""
        fields, marks = self.game.fields, dict(own_marks(self.game, self.palette))
        marks = {a: mark for a, mark in marks.items() if not is_in_players_colour(a, self.palette)}
        assert fields and self.game.board
        found = {
            name: Contents(str(name), [], [], [], [], self.stacks.on(field, self.standing))
            for name, field in self.game.board.fields.items()
        }
        for (attribute, index), words in self.standing.values.items():
            is_drawn = comes_with_tiles(self.game, attribute) or attribute in self.stacks.pieces
            if is_drawn or attribute.out_of_sight:
                continue
            if attribute.owner is fields and isinstance(attribute.type, PileOf):
                found[fields.members[index]].values.extend(
                    self._top(attribute.type, attribute, index)
                )
            elif attribute.owner is fields:
                self._put(found[fields.members[index]], attribute, words)
            elif attribute in marks and words is not None:
                for field in members(attribute.type, words):
                    found[fields.members[field]].values.append([_mark_ink(marks[attribute])])
            elif is_on_board(self.game, attribute) and words is not None:
                for field in members(attribute.type, words):
                    found[fields.members[field]].tokens.append(self._token_of(attribute, index))
        for field, contents in enumerate(found.values()):
            contents.tokens.extend(Token(*one) for one in shared_with_field(self.standing, field))
        for event, (paint, sign) in self.events.items():
            for name, placed in self.game.events[event].items():
                found[name].marks.append((paint, _mark(self.game, sign, placed)))
        return found

    def _top(self, of: PileOf, pile: Attribute, field: int) -> Iterator[Line]:
        """The top card of a pile on a field, and how many it has."""
        cards = spread(self.standing, (pile, field))
        for top in cards.runs[:1] if cards else [Run(None)]:
            if self._turned_up is not None and top.covered:
                top = Run(top.card if (pile, field) in self._turned_up else None)
            size = "?" if not cards or cards.size is None else str(cards.size) * (cards.size > 1)
            yield [*self._cards(of.item, top._replace(times=1)), Ink(size, dim=True)]

    def _token_of(self, attribute: Attribute, index: int) -> Token:
        seats, owner = attribute.seats, attribute.owner
        if attribute.kinds[1:]:
            return Token(
                seats[index] if seats else None, owner_name(self.game, attribute, index)[:2]
            )
        if seats is None:
            return Token(
                None, self.game.words.spoken(owner.members[index] if owner else attribute.name)[:2]
            )
        if mark := mark_of(attribute, self.palette):
            return Token(seats[index], mark.sign)
        if owner is not self.game.players:
            return Token(seats[index], str(seats[: index + 1].count(seats[index])))
        rivals = [a for a in self.game.attributes if a.owner is owner and is_on_board(self.game, a)]
        plain = [a for a in rivals if not mark_of(a, self.palette)]
        return Token(index, self.game.words.shown(attribute.name)[0] if len(plain) > 1 else "")

    def _put(self, field: Contents, attribute: Attribute, words: Words | None) -> None:
        of, fixed = core(attribute.type), attribute.address is None
        items = members(attribute.type, words) if words is not None else []
        is_optional = isinstance(attribute.type, Optional)
        if words is None:
            field.values.append([Ink("?", bold=True)])
        elif of is self.game.players:
            if fixed:
                field.paints.extend(self._players[seat]._replace(sign="") for seat in items)
            else:
                field.tokens.extend(map(Token, items))
        elif of is TRUTH:
            field.values.extend(
                [Ink(self.game.words.shown(attribute.name)[:1], bold=True)]
                for item in items
                if item
            )
        elif isinstance(of, Kind) and all(paint.is_a_colour for paint in self.palette.of(of)):
            field.paints.extend(self.palette.of(of)[item] for item in items)
        elif not fixed or (of is not self.game.fields and (any(words) or is_optional)):
            field.values.extend(self.member(of, item, short=True) for item in items)


def _event_signs(game: Compiled, palette: Palette) -> dict[str, tuple[Paint, str]]:
    """For the events worth a mark: not those that only give their fields some attribute."""
    shown = {
        name: paint
        for name, paint in palette.events.items()
        if palette.look(EVENT, name).symbol != "" and name not in game.outline.only_furnish
    }
    letters = (sign.lower() for sign in initials([game.words.shown(name) for name in shown]))
    return {
        name: (paint, paint.sign or letter)
        for (name, paint), letter in zip(shown.items(), letters, strict=True)
    }


def _mark(game: Compiled, sign: str, placed: Placed) -> str:
    """An event's sign, with the first thing that it is given."""
    for of, words in placed.arguments[:1]:
        text = game.words.shown(values.show(of, words))
        if of is game.fields:
            return f">{text}"
        return sign + (text[:1] if isinstance(core(of), Kind) else text)
    return sign


def _mark_ink(paint: Paint) -> Ink:
    return Ink(paint.sign or " ", paint.ink, paint.colour, bold=True)


def legend(signs: Signs, contents: dict[FieldName, Contents]) -> Iterator[Line]:
    """What the marks mean."""
    meant: dict[Paint, list[str]] = defaultdict(list)
    for field in contents.values():
        for paint, mark in field.marks:
            meant[paint].append(mark)
    for _, paint in own_marks(signs.game, signs.palette):
        yield [_mark_ink(paint), Ink(f" {paint.name}", dim=True)]
    for paint, sign in signs.events.values():
        leads = all(mark.startswith(">") for mark in meant[paint])
        yield [
            Ink(">" if leads else sign, paint.colour, bold=True),
            Ink(f" {paint.name}", dim=True),
        ]
