"""Puts the rule book together."""

from typing import NamedTuple

from markupsafe import Markup

from ruleplay.diagnostics.record import RuleplayError
from ruleplay.model import values
from ruleplay.model.board import FieldName
from ruleplay.model.compiled import Compiled
from ruleplay.model.setup import Setup
from ruleplay.model.types import blank
from ruleplay.render.book.chapters import Chapters
from ruleplay.render.book.examples import Illustration
from ruleplay.render.palette import Palette
from ruleplay.render.picture import legend
from ruleplay.render.picture.coordinates import Frame
from ruleplay.render.picture.landscape import drawing_of
from ruleplay.render.picture.shapes import Shape, disc
from ruleplay.render.replay.frames import Numbering
from ruleplay.render.templating import render
from ruleplay.runtime.audiences import ONLOOKER
from ruleplay.runtime.game import Game
from ruleplay.runtime.seating import fully_seated
from ruleplay.runtime.view import opening
from ruleplay.sources.layers import Stack
from ruleplay.traces.examples.runner import run_examples


class BoardPicture(NamedTuple):
    """The board as it is set up. `ringed` says whether some fields are marked as changed."""

    frame: Frame
    shapes: list[Shape]
    key: legend.Key
    dealt: bool
    ringed: bool


class Edition(NamedTuple):
    """The rules of one variant."""

    variant: str | None
    sentence: str
    chapters: Chapters
    picture: BoardPicture | None


def book_page(stack: Stack, setup: Setup) -> str:
    """Unless `setup` names a variant, the others follow the first, each with what it changes.

    Raises `RuleplayError` if an example fails: a book shows only what holds.
    """
    # With every seat taken the board shows each start.
    game = fully_seated(stack, setup)
    as_it_comes = len(stack) == 1 and setup == Setup()
    base = game if as_it_comes else fully_seated(stack[:1], Setup(), len(game.players))
    main = _edition(game, Chapters(base))
    variants = [] if setup.variant else list(game.compiled.tree.variants)[1:]
    games = (fully_seated(stack, setup._replace(variant=name)) for name in variants)
    others = [_edition(other, main.chapters) for other in games]
    for other in others:
        other.chapters.shorten()
    outcomes = list(run_examples(stack, setup))
    if problems := [p for one in outcomes if one.status == "failed" for p in one.problems]:
        raise RuleplayError(*problems)
    boards: Numbering[Markup] = Numbering()
    examples = [
        (
            Illustration(one, one.play, boards),
            one.example.span.source is not stack[0].source,
        )
        for one in outcomes
        if one.status == "passed" and one.play
    ]
    order = [main.variant, *variants]
    examples.sort(key=lambda pair: order.index(pair[0].variant) if pair[0].variant in order else 0)
    headings = [
        (file.title, file.doc) for file in game.compiled.tree.files if file.title is not None
    ]
    return render(
        "book.html",
        title=game.title,
        aim=headings[0][1],
        house_rules=headings[1:],
        main=main,
        others=others,
        examples=examples,
        overturned=[one.example.title.text for one in outcomes if one.status == "changed"],
        boards=list(boards.numbers),
    )


def _edition(game: Game, base: Chapters) -> Edition:
    chapters = Chapters(game)
    chapters.mark_against(base)
    sentence = game.compiled.tree.variants[game.variant].doc if game.variant else ""
    picture = _picture(game, base.game.compiled) if game.compiled.board else None
    return Edition(game.variant, sentence, chapters, picture)


def _picture(game: Game, base: Compiled) -> BoardPicture:
    compiled = game.compiled
    palette = Palette(compiled)
    standing, dealt = opening(game, ONLOOKER)
    drawing = drawing_of(compiled, palette, [standing])
    same_board = compiled.tree.board_name == base.tree.board_name
    old = _contents(base) if same_board else _contents(compiled)
    rings = [
        disc(spot.at, spot.radius + 5, "ring")
        for name, contents in _contents(compiled).items()
        if contents != old.get(name)
        for spot in drawing.spots.get(name, ())
    ]
    shapes = [*drawing.whole(standing), *rings, *drawing.standing_pieces(standing)]
    key = legend.key(compiled, palette, drawing, standing)
    return BoardPicture(drawing.frame, shapes, key, dealt, bool(rings))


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
