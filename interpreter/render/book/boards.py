"""The board in a book: its picture, its key, and its fields in words."""

from collections.abc import Iterable, Iterator

from ruleplay.diagnostics.words import joined, say
from ruleplay.model import values
from ruleplay.model.board import FieldName
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import Kind, blank, core
from ruleplay.render.book import layout
from ruleplay.render.book.blocks import (
    Block,
    Box,
    Figure,
    Icons,
    Paragraph,
    Purpose,
    Run,
    Stress,
    Style,
    capital,
    plain,
)
from ruleplay.render.book.cards import showing
from ruleplay.render.book.chapters import Chapters
from ruleplay.render.narration.names import Names
from ruleplay.render.palette import Paint, Palette
from ruleplay.render.panels import Form, Item
from ruleplay.render.picture import legend
from ruleplay.render.picture.landscape import drawing_of
from ruleplay.render.picture.shapes import disc
from ruleplay.render.tiles import tiles_of
from ruleplay.runtime.audiences import ONLOOKER
from ruleplay.runtime.view import opening

_MOST_FIELDS_IN_WORDS = 80


class BoardPicture:
    """The board as it is set up, with rings round the fields that differ from the base's."""

    def __init__(self, chapters: Chapters, base: Compiled) -> None:
        self._chapters, game = chapters, chapters.game.compiled
        palette = Palette(game)
        standing, self._dealt = opening(chapters.game, ONLOOKER)
        drawing = drawing_of(game, palette, [standing])
        old = _contents(base if game.tree.board_name == base.tree.board_name else game)
        self._rings = [
            disc(spot.at, spot.radius + 5, "ring")
            for name, contents in _contents(game).items()
            if contents != old.get(name)
            for spot in drawing.spots.get(name, ())
        ]
        shapes = [*drawing.whole(standing), *self._rings, *drawing.standing_pieces(standing)]
        self.figure = Figure(shapes, drawing.frame, say("page/board"))
        self._key = legend.key(game, palette, drawing, standing)

    def icons(self, event: str) -> Icons | None:
        """How the fields of an event look."""
        entry = self._key.events.get(event)
        return Icons(entry.samples) if entry and entry.samples else None

    def blocks(self) -> Iterator[Block]:
        """With all that is said about it."""
        yield self.figure
        yield from layout.body(self._chapters.board[0])
        if self._dealt:
            yield plain(say("book/random"))
        if self._rings:
            yield plain(say("book/ringed"))._replace(fresh=True)
        if self._key.colours:
            yield colour_key(self._key.colours)
        for road in self._key.roads:
            runs = (Run(capital(road.name), Stress.BOLD), Run(f" {road.text}"))
            yield Box(Purpose.ENTRY, [Icons(road.samples), Paragraph(runs)])
        if fields := _fields_in_words(self._chapters.game.compiled):
            yield plain(say("book/fields"), Style.LEAD)
            yield Box(Purpose.STORY, fields)


def colour_key(paints: Iterable[Paint]) -> Paragraph:
    """Each sign on its colour, with its name."""
    chips = [
        item
        for paint in paints
        for item in (Item(Form.DOT, paint), Item(Form.SIZE, paint._replace(sign="", colour=None)))
    ]
    return Paragraph((), items=chips)


def _fields_in_words(game: Compiled) -> list[Paragraph]:
    """Only where a picture can be misread: on a board with junctions or colours, but no grid."""
    board, kind, names = game.board, game.fields, Names(game)
    assert board and kind
    fixed = [
        one
        for one in game.attributes
        if one.owner is kind and one.address is None and not (one.secret or one.out_of_sight)
    ]
    fields = list(board.fields.values())
    forks = any(len(field.links) > 1 for field in fields)
    is_regular = tiles_of(game) or any(field.cell for field in fields)
    if is_regular or len(fields) > _MOST_FIELDS_IN_WORDS or not (fixed or forks):
        return []
    found = []
    for at, field in enumerate(fields):
        has = [
            names.value(one.type, one.start[at])
            for one in fixed
            if one.start[at] != blank(one.type) and isinstance(core(one.type), Kind)
        ]
        for event, placed in game.events.items():
            if field.name in placed:
                arguments = placed[field.name].arguments * (event not in game.outline.only_furnish)
                has.append(showing(names, names.of(event), arguments))
        ways: dict[str | None, list[str]] = {}
        for link in field.links:
            ways.setdefault(link.label, []).append(names.member(kind, kind.index[link.end]))
        facts = [say("book/field-has", things="; ".join(has))] * bool(has)
        for label, ends in ways.items():
            key = "book/field-leads-by" if label else "book/field-leads"
            facts.append(say(key, fields=ends, label=names.of(label or "")))
        runs = (Run(names.member(kind, at), Stress.BOLD), Run(f" {joined(map(capital, facts))}"))
        found += [Paragraph(runs, Style.INPUT)] * bool(facts)
    return found


def _contents(game: Compiled) -> dict[FieldName, object]:
    """What each field is, in a form that compares across games."""
    assert game.board
    own = [attribute for attribute in game.attributes if attribute.owner is game.fields]
    return {
        name: (
            {(link.end, link.label) for link in field.links},
            {a.name: a.start[index] for a in own if a.start[index] != blank(a.type)},
            {
                event: [values.show(*argument) for argument in placed[name].arguments]
                for event, placed in game.events.items()
                if name in placed
            },
        )
        for index, (name, field) in enumerate(game.board.fields.items())
    }
