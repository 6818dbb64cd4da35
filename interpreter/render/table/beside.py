"""What lies beside the board, as JSON: the players' things, the table's, and the dice."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from ruleplay.diagnostics.words import say
from ruleplay.model import piles
from ruleplay.model.attributes import Attribute, Sight
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import TRUTH, Kind, ListOf, Number, PileOf, Plain, SetOf, bounds, core
from ruleplay.model.values import members
from ruleplay.render.card_sorts import sort_colour, sorts_of
from ruleplay.render.card_texts import about, facts_of, text_of
from ruleplay.render.covers import holds_placements
from ruleplay.render.narration.names import Names
from ruleplay.render.palette import Palette, blend
from ruleplay.render.panels import Form, Item, Panel, Panels, Row
from ruleplay.render.playing_cards import index_of
from ruleplay.render.table.dice import Tray, die_held_in
from ruleplay.render.table.lays import Lay, Lays
from ruleplay.render.table.sources import Sources
from ruleplay.render.table.things import Json, drawn, thing
from ruleplay.runtime.history import Slot
from ruleplay.runtime.view import Standing, marks_fields

_IN_HAND = (Sight.OWNER, Sight.OTHERS, Sight.TEAM)
_PLACES = Number()
"""A card that its holder cannot see goes by its place in the hand."""


class _Circumstances(NamedTuple):
    """What a pile shows beyond its value."""

    laid: tuple[Lay, ...]
    taken: tuple[Lay, ...]
    is_remembered: bool


class Beside:
    """For one game. A value is drawn again only when it has changed."""

    def __init__(self, game: Compiled, palette: Palette, sources: Sources) -> None:
        self._game, self._palette, self._sources = game, palette, sources
        self._panels, self._names = Panels(game, palette), Names(game)
        self._cells: dict[Slot, tuple[object, Json]] = {}
        self._faces: dict[tuple[Plain, int], dict[str, Json]] = {}
        self._circumstances: dict[Slot, _Circumstances] = {}

    def panels(self, standing: Standing, lays: Lays, remembered: set[Slot]) -> list[Json]:
        """The players' by seat, and then the table's."""
        for slot in (slot for one in self._panels.all for r in one.rows for _, slot in r.cells):
            self._circumstances[slot] = _Circumstances(
                lays.lying.get(slot, ()), lays.taken.get(slot, ()), slot in remembered
            )
        return [self._panel(panel, standing) for panel in self._panels.all]

    def things_in(self, slot: Slot) -> list[str]:
        """Those that the latest panels show of a value."""
        items = self._cells[slot][1]["items"] if slot in self._cells else []
        return [item["thing"] for item in items if "thing" in item]

    def dice(self, tray: Tray) -> list[Json]:
        """One that has not been rolled is blank."""
        return [
            {
                "name": self._names.of(name),
                "current": name in tray.current,
                "throws": tray.throws[name],
                "items": [
                    self.die(name, face) | {"thing": self.die_thing(name, at)}
                    for at, face in enumerate([*faces] or [None])
                ],
            }
            for name, faces in tray.faces.items()
        ]

    def die_thing(self, name: str, at: int) -> str:
        """One that is rolled several times lies there as often."""
        return f"Die:{[*self._game.dice].index(name)}:{at}"

    def die(self, name: str, face: int | None) -> dict[str, Json]:
        """With a face up."""
        return _as_json(self._panels.die(name, face))

    def item(self, kind: Plain, word: int, as_card: bool = False) -> dict[str, Json]:
        """A number or a member. A card has its text."""
        as_card |= isinstance(kind, Kind) and kind in self._card_kinds
        if not as_card:
            return self._with_print(self._panels.item(kind, word), kind, word)
        if (kind, word) not in self._faces:
            self._faces[kind, word] = self._with_print(self._panels.card(kind, word), kind, word)
        return self._faces[kind, word].copy()

    def _with_print(self, item: Item, kind: Plain, word: int) -> dict[str, Json]:
        if item.form is Form.CARD and isinstance(kind, Kind):
            return _as_json(item) | {k: v for k, v in self._printed(kind, word).items() if v}
        return _as_json(item)

    def _printed(self, kind: Kind, word: int) -> dict[str, Json]:
        game, card = self._game, str(kind.members[word])
        found: dict[str, Json] = {"text": text_of(game, kind, card)}
        if kind.parts and isinstance(kind.parts[-1][1], Kind):
            index = index_of(game, self._palette, kind, word)
            sign = f"{index.rank} {index.suit}".strip()
            return found | {"sign": sign, "suit": index.suit_name, "colour": index.colour}
        figures = facts_of(game, kind, card, only_numbers=True)
        tint = sort_colour(game, self._palette, kind, word)
        if tint and not self._palette.card(kind, word).colour:
            found["colour"] = blend(tint, "#000000", 0.45)  # Its title is white on that.
        sorts = ", ".join(sorts_of(game, kind, word))
        return found | {"sorts": sorts, "figures": figures, "about": about(game, kind, card)}

    @cached_property
    def _card_kinds(self) -> set[Plain]:
        piled = (one.type for one in self._game.attributes if one.owner is not self._game.fields)
        return {of.item for of in piled if isinstance(of, PileOf)} - {self._game.players}

    @cached_property
    def hands(self) -> set[Attribute]:
        """What players hold in secret, or in a game without that, what they choose from."""
        own = [one for one in self._game.attributes if one.seats and not one.out_of_sight]
        own = [one for one in own if one.owner is self._game.players]
        secret = {one for one in own if one.sight in _IN_HAND and not isinstance(one.type, Number)}
        return secret or {one for one in own if one in self._sources.own and _is_many(one)}

    def _panel(self, panel: Panel, standing: Standing) -> Json:
        rows = [self._row(row, standing) for row in panel.rows if not _is_left_to_board(row)]
        found = {"name": panel.name, "rows": [*rows, *self._tallies(panel.seat, standing)]}
        if panel.seat is None:
            return found
        own = thing(self._game.players, panel.seat)
        look = {"token": drawn(panel.token), "colour": self._palette.players[panel.seat].colour}
        return found | look | {"seat": panel.seat, "thing": own}

    def _tallies(self, seat: int | None, standing: Standing) -> Iterator[Json]:
        """How many marks a player has on the board, which is often the score."""
        for marks in self._game.attributes if seat is not None else ():
            if marks.owner is self._game.players and marks_fields(self._game, marks):
                size, path = standing.sizes.get((marks, seat or 0)), marks.path(seat or 0, False)
                items = [{"form": "number", "name": str(size)}] * bool(size)
                cells = [{"name": "", "path": path, "items": items}]
                yield {"name": self._names.of(marks.name), "hand": False, "cells": cells}

    def _row(self, row: Row, standing: Standing) -> Json:
        cells = []
        for name, slot in row.cells:
            value = standing.values[slot], standing.sizes.get(slot), self._circumstances[slot]
            if slot not in self._cells or self._cells[slot][0] != value:
                self._cells[slot] = value, self._cell(name, slot, standing)
            cells.append(self._cells[slot][1])
        return {"name": row.name, "hand": row.attribute in self.hands, "cells": cells}

    def _cell(self, name: str, slot: Slot, standing: Standing) -> Json:
        (attribute, index), words, size = slot, standing.values[slot], standing.sizes.get(slot)
        of, kind, path = attribute.type, core(attribute.type), attribute.path(index, quoted=False)
        cell: dict[str, Json] = {"name": name, "path": path}
        plain = self._panels.value(slot, standing)
        is_cards = any(item.form in (Form.CARD, Form.TILE, Form.BACK) for item in plain)
        is_cards |= attribute in self.hands and isinstance(of, SetOf) and words is not None
        if kind and (is_cards or isinstance(of, PileOf)) and (words or size is not None):
            cards: list[int | None] = [None] * (size or 0)
            if words:
                cards = piles.cells(of, words) if isinstance(of, PileOf) else [*members(of, words)]
            return cell | self._pile(slot, kind, cards, size)
        if of is TRUTH and words and not name:
            flag = {"form": "flag", "name": self._names.of(attribute.name)}
            return cell | {"items": [flag | {"absent": not words[0]}]}
        if words and (die := die_held_in(self._game, attribute)) and members(of, words):
            return cell | {"items": [self.die(die, words[0])]}
        items = [_as_json(item) for item in plain if item.form is not Form.NOTHING]
        if kind and words and isinstance(of, SetOf | ListOf):
            held = members(of, words)
            shown = held if len(items) == len(held) else range(bounds(kind)[0], bounds(kind)[1] + 1)
            for at, (item, word) in enumerate(zip(items, shown, strict=False)):
                item["thing"] = thing(kind, word, f"{path}:{at}")
            if isinstance(kind, Kind):  # Names of what is lacking take too much room.
                items = [one for one in items if one["form"] == "dot" or "absent" not in one]
        if words is None and kind and self.item(kind, bounds(kind)[0])["form"] != "card":
            items = [one | {"form": "hidden"} if one["form"] == "secret" else one for one in items]
        return cell | {"items": items}

    def _pile(self, slot: Slot, kind: Plain, cards: list[int | None], size: int | None) -> Json:
        pile, (laid, taken, is_remembered) = slot[0], self._circumstances[slot]
        is_open = pile in self._sources.all and not pile.seats
        is_trick = not is_open and cards == [one.card for one in laid] and len(cards) == size
        items = self._cards(slot, kind, cards, is_trick)
        for item, lay in zip(items, laid if is_trick else (), strict=False):
            item["by"] = self._names.player(lay.seat)
        for item in items if is_remembered and isinstance(pile.type, PileOf) else ():
            item |= {"covered": True} if item["form"] != "back" else {}
        found = {"items": items} | ({"size": size, "open": is_open} if _is_many(pile) else {})
        if isinstance(pile.type, PileOf) and not pile.shown_sorted and not is_open:
            found["stacked"] = True
        if taken and not cards:
            found["taken"] = [
                self.item(kind, card, as_card=True) | {"by": self._names.player(seat)}
                for card, seat in taken
            ]
        return found

    def _cards(self, slot: Slot, kind: Plain, cards: list[int | None], singly: bool) -> Json:
        """A hand has every card. Elsewhere equal cards are one, with their number."""
        pile, path = slot[0], slot[0].path(slot[1], quoted=False)
        if pile.shown_sorted and not singly:
            top = int(pile.sight is Sight.TOP)
            cards[top:] = sorted(cards[top:], key=lambda card: (card is None, card))
        runs = [(card, len([*alike])) for card, alike in groupby(cards)]
        if singly or pile in self.hands:
            runs = [(card, 1) for card in cards]
        elif pile in self._sources.all and not pile.seats:
            runs = [*Counter(cards).items()]
        items, copies = [], Counter[int | None]()
        for at, (card, times) in enumerate(runs):
            copies[card] += 1
            if card is None:
                item: dict[str, Json] = {"form": "back", "name": say("page/face-down")}
            else:
                item = self.item(kind, card, as_card=True)
                item["thing"] = thing(kind, card, f"{path}:{copies[card]}")
                if pile.sight is Sight.NOBODY or (pile.sight is Sight.TOP and at):
                    item["covered"] = True
            if card is None and pile.sight is Sight.OTHERS:
                item |= {"thing": thing(_PLACES, at + 1, path), "sign": str(at + 1)}
            items.append(item | {"times": times} if times > 1 else item)
        return items


def _is_left_to_board(row: Row) -> bool:
    return holds_placements(row.attribute) or (row.attribute.is_piece and len(row.cells) > 1)


def _is_many(attribute: Attribute) -> bool:
    return isinstance(attribute.type, SetOf | ListOf | PileOf)


def _as_json(item: Item) -> dict[str, Json]:
    paint = item.paint
    details = {
        "sign": paint.sign,
        "colour": paint.colour,
        "ink": paint.colour and paint.ink,
        "absent": item.absent,
        "shapes": drawn(item.shapes),
    }
    return {"form": str(item.form), "name": paint.name} | {
        key: value for key, value in (details | {"text": item.text}).items() if value
    }
