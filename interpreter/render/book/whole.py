"""Puts the rule book together."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.words import say
from ruleplay.model.compiled import Compiled
from ruleplay.model.setup import Setup
from ruleplay.render.book import cards, layout
from ruleplay.render.book.aid import aid_of
from ruleplay.render.book.blocks import (
    Block,
    Book,
    Box,
    Heading,
    Paragraph,
    Purpose,
    Run,
    Style,
    plain,
    without_loose_links,
)
from ruleplay.render.book.boards import BoardPicture
from ruleplay.render.book.chapters import Chapters
from ruleplay.render.book.entries import Sort
from ruleplay.render.book.examples import Illustration, Layers
from ruleplay.render.book.notation import notation
from ruleplay.runtime.game import Game
from ruleplay.runtime.seating import fully_seated
from ruleplay.sources.layers import Stack
from ruleplay.traces.examples.runner import Outcome, run_examples


def book_of(stack: Stack, setup: Setup) -> Book:
    """Unless `setup` names a variant, the others follow the first, each with what it changes.

    Raises `RuleplayError` if an example fails: a book shows only what holds.
    """
    main = _chapters(stack, setup, "rule")
    game, base = main.game, main
    if len(stack) > 1 or setup._replace(players=None) != Setup():
        base = _chapters(stack[:1], Setup(), "base", len(game.players), setup.players is None)
    main.mark_against(base)
    variants = [] if setup.variant else list(game.compiled.tree.variants)[1:]
    others = [
        _chapters(stack, setup._replace(variant=name), f"variant-{number}")
        for number, name in enumerate(variants, 1)
    ]
    outcomes = list(run_examples(stack, setup))
    if problems := [p for one in outcomes if one.status == "failed" for p in one.problems]:
        raise RuleplayError(*problems)
    layers = Layers()
    games = [one.game for one in (main, *others)]
    chapters = [
        *_rules(main, base.game.compiled),
        *_variants(others, main),
        *_chapter("book/aid", "aid", aid_of(main), Purpose.AID),
        *_chapter("book/notes", "notes", list(notation(main))),
        *_chapter("book/examples", "examples", _examples(stack, setup, games, outcomes, layers)),
    ]
    headings = (one for chapter in chapters for one in chapter.blocks[:1])
    contents = [
        Paragraph((Run(one.text, link=one.anchor),), Style.CONTENTS)
        for one in headings
        if isinstance(one, Heading)
    ]
    title = game.translate(game.title)
    blocks = [
        Heading(1, title),
        *_opening(game, title, setup),
        Box(Purpose.CONTENTS, [Heading(3, say("book/contents")), *contents]),
        *layout.differences(main),
        *chapters,
    ]
    gaps = {span: gap for one in (main, *others) for span, gap in one.prose.gaps.items()}
    return Book(title, without_loose_links(blocks), layers.shapes, list(gaps.values()))


def _chapters(
    stack: Stack, setup: Setup, prefix: str, wanted: int = 0, for_any_number: bool = True
) -> Chapters:
    """With every seat taken, the board shows each start."""
    game = fully_seated(stack, setup, wanted)
    is_open = for_any_number and setup.players is None
    return Chapters(game, partial(_siblings, stack, setup, game) if is_open else tuple, prefix)


def _siblings(stack: Stack, setup: Setup, game: Game) -> Iterator[Compiled]:
    for count in set(game.compiled.tree.player_counts) - {len(game.players)}:
        with suppress(RuleplayError):  # the options do not allow that many
            yield Game(stack, setup._replace(players=count)).compiled


def _opening(game: Game, title: str, setup: Setup) -> Iterator[Block]:
    files = [file for file in game.compiled.tree.files if file.title is not None]
    if files and files[0].doc:
        yield plain(game.translate(files[0].doc), Style.AIM)
    if game.variant:
        yield from layout.named(_variant_title(game), _variant_sentence(game))
    for file in files[1:]:
        name, said = game.translate(file.title or ""), [plain(game.translate(file.doc))]
        yield from said if name == title else layout.named(name, said)
    if setup.players is not None and len(game.compiled.tree.player_counts) > 1:
        yield plain(say("book/only-for", count=len(game.players)))


def _variant_title(game: Game) -> str:
    return say("book/variant", name=game.compiled.words.name(game.variant or ""))


def _variant_sentence(game: Game) -> list[Paragraph]:
    doc = game.compiled.tree.variants[game.variant or ""].doc
    return [plain(game.translate(doc))] * bool(doc)


def _chapter(
    key: str, anchor: str, blocks: Sequence[Block], purpose: Purpose = Purpose.CHAPTER
) -> list[Box]:
    return _titled(say(key), anchor, blocks, purpose)


def _titled(
    title: str, anchor: str, blocks: Sequence[Block], purpose: Purpose = Purpose.CHAPTER
) -> list[Box]:
    return [Box(purpose, [Heading(2, title, anchor), *blocks])] * bool(blocks)


def _rules(chapters: Chapters, base: Compiled) -> Iterator[Box]:
    game, headed = chapters.game.compiled, layout.headed
    picture = BoardPicture(chapters, base) if game.board else None
    if picture:
        board = chapters.board[0]
        heading = Heading(2, board.title, board.anchor, layout.mark_of(board))
        yield Box(Purpose.CHAPTER, [heading, *picture.blocks()])
    yield from _chapter("book/components", "components", layout.listed(chapters.components))
    yield from _chapter("book/set-up", "set-up", [*map(headed, chapters.setup)])
    yield from _chapter("book/round-begins", "round-start", [*map(headed, chapters.round_start)])
    steps = [headed(entry, number) for number, entry in enumerate(chapters.phases, 1)]
    yield from _chapter("book/turn", "turn", steps)
    yield from _chapter("book/round-ends", "round-end", [*map(headed, chapters.round_end)])
    lists: list[Block] = [layout.card_list(chapters, entry) for entry in chapters.tables]
    for ability, blocks in chapters.abilities:
        shared = layout.listed([one for one in blocks if one.card is None])
        lists += [headed(ability, more=shared)] * bool(ability.paragraphs or shared)
    kinds = [entry.kind for entry in chapters.tables if entry.kind]
    yield from _titled(cards.title_for(game, kinds), "cards", lists)
    events = [headed(one, icons=picture and picture.icons(one.name)) for one in chapters.events]
    yield from _chapter("book/events", "events", events)
    yield from _chapter("book/general", "general", [*map(headed, chapters.general)])
    yield from _chapter("book/options", "options", layout.options(chapters))


def _variants(others: Sequence[Chapters], main: Chapters) -> Iterator[Box]:
    drawn: list[tuple[BoardPicture, Game]] = []
    for number, chapters in enumerate(others, 1):
        chapters.mark_against(main)
        blocks: list[Block] = [*_variant_sentence(chapters.game)]
        for entry in (one for one in chapters.entries if one.mark):
            entry.dropped = []  # it is told in full, and the base's stands some pages before
            if entry.sort is not Sort.BOARD:
                blocks.append(
                    layout.card_list(chapters, entry) if entry.table else layout.headed(entry)
                )
                continue
            picture = BoardPicture(chapters, main.game.compiled)
            if same := [game for other, game in drawn if other.figure == picture.figure]:
                name = same[0].compiled.words.name(same[0].variant or "")
                blocks.append(plain(say("book/same-board", name=name)))
            else:
                blocks += picture.blocks()
            drawn.append((picture, chapters.game))
        blocks += layout.gone(chapters)
        heading = Heading(2, _variant_title(chapters.game), f"variant-{number}")
        yield Box(Purpose.CHAPTER, [heading, *blocks])


def _examples(
    stack: Stack, setup: Setup, games: list[Game], outcomes: list[Outcome], layers: Layers
) -> list[Block]:
    """Only those that are played under the rules of the book, variant by variant."""
    passed = [(one, one.play) for one in outcomes if one.status == "passed" and one.play]
    shown: list[Block] = []
    for game in games:
        for one, play in passed:
            if _same_rules(play.game, game, setup):
                is_own = one.example.span.source is not stack[0].source
                variant = "" if game is games[0] else _variant_title(game)
                picture = Illustration(one, play, layers)
                shown.append(picture.box(len(shown) + 1, say("book/mark-new") * is_own, variant))
    blocks: list[Block] = [plain(say("book/examples-hold"))] * bool(shown)
    if left_out := len(passed) - len(shown):
        blocks.append(plain(say("book/examples-left-out", count=left_out), Style.NOTE))
    blocks += shown
    titles = (one.example.title.text for one in outcomes if one.status == "changed")
    if overturned := [plain(games[0].translate(title), Style.RULE) for title in titles]:
        heading = Heading(3, say("book/overturned"), "overturned")
        blocks.append(Box(Purpose.ENTRY, [heading, *overturned], fresh=True))
    return blocks


def _same_rules(played: Game, told: Game, setup: Setup) -> bool:
    one, other = (
        (game.variant, game.options, len(game.compiled.tree.files)) for game in (played, told)
    )
    return one == other and (setup.players is None or len(played.players) == len(told.players))
