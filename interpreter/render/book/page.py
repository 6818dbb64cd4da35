"""Puts the rule book together."""

from typing import NamedTuple

from markupsafe import Markup

from ruleplay.compiler.compose import compose, player_counts, variants_of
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
from ruleplay.render.picture.drawing import Drawing
from ruleplay.render.picture.shapes import Shape, disc
from ruleplay.render.replay.frames import Numbering
from ruleplay.render.templating import render
from ruleplay.runtime.game import Game
from ruleplay.runtime.observation import ONLOOKER
from ruleplay.runtime.view import opening
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax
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
    main = _edition(stack, setup, _base(stack, setup))
    variants = [] if setup.variant else list(variants_of(stack))[1:]
    others = [_edition(stack, setup._replace(variant=name), main.chapters) for name in variants]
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
    headings = [layer.heading for layer in stack if layer.heading]
    return render(
        "book.html",
        title=main.chapters.game.title,
        aim=syntax.doc_of(headings[0]),
        house_rules=[(heading.title.text, syntax.doc_of(heading)) for heading in headings[1:]],
        main=main,
        others=others,
        examples=examples,
        overturned=[one.example.title.text for one in outcomes if one.status == "changed"],
        boards=list(boards.numbers),
    )


def _game(stack: Stack, setup: Setup) -> Game:
    """With every seat taken, unless the players are given, so that the board shows each start."""
    most = player_counts(compose(stack, setup.variant))[-1]
    return Game(stack, setup._replace(players=most if setup.players is None else setup.players))


def _base(stack: Stack, setup: Setup) -> Chapters:
    """The first file alone, in its first variant and with its own options."""
    counts = player_counts(compose(stack[:1], None))
    seats = len(_game(stack, setup).players)
    return Chapters(Game(stack[:1], Setup(players=seats if seats in counts else counts[-1])))


def _edition(stack: Stack, setup: Setup, base: Chapters) -> Edition:
    game = _game(stack, setup)
    chapters = Chapters(game)
    chapters.mark_against(base)
    sentence = syntax.doc_of(variants_of(stack)[game.variant]) if game.variant else ""
    picture = _picture(game, base.game.compiled) if game.compiled.board else None
    return Edition(game.variant, sentence, chapters, picture)


def _picture(game: Game, base: Compiled) -> BoardPicture:
    compiled = game.compiled
    palette = Palette(compiled)
    drawing, (standing, dealt) = Drawing(compiled, palette), opening(game, ONLOOKER)
    ours, theirs = compiled.rules.board, base.rules.board
    same_board = ours and theirs and ours.name.text == theirs.name.text
    old = _contents(base) if same_board else _contents(compiled)
    rings = [
        disc(spot.at, spot.radius + 5, "ring")
        for name, contents in _contents(compiled).items()
        if contents != old.get(name)
        for spot in drawing.spots[name]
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
