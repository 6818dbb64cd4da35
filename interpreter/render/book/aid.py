"""The rules in short: the player aid, and the text of a card."""

from collections.abc import Iterator
from math import ceil

from ruleplay.diagnostics.words import joined, say
from ruleplay.model.compiled import Compiled
from ruleplay.model.outline import Passage
from ruleplay.model.types import Kind
from ruleplay.render.book.blocks import (
    Block,
    Heading,
    Paragraph,
    Run,
    Stress,
    Style,
    capital,
    plain,
)
from ruleplay.render.book.boards import colour_key
from ruleplay.render.book.cards import tile_facts
from ruleplay.render.book.chapters import Chapters
from ruleplay.render.book.entries import Entry, Sort
from ruleplay.render.book.layout import named
from ruleplay.render.book.prose import Prose
from ruleplay.render.narration.names import Names
from ruleplay.render.palette import Palette
from ruleplay.render.tiles import terrain_paints, tiles_of
from ruleplay.runtime.game import Game

_LINES_A_PAGE, _LETTERS_A_LINE = 132, 56
"""Of both columns in book.css, with some room to spare."""


def player_aid(game: Game) -> list[Block]:
    """On its own, without links."""
    return [Heading(2, game.translate(game.title)), *aid_of(Chapters(game), linked=False)]


def aid_of(chapters: Chapters, linked: bool = True) -> list[Block]:
    """The longest entry is shortened until all fit one page. No rule is cut from its condition."""
    game = chapters.game.compiled
    cards = [block for ability, blocks in chapters.abilities for block in (ability, *blocks)]
    parts = {
        "book/set-up": chapters.setup,
        "book/round-begins": chapters.round_start,
        "book/turn": chapters.phases,
        "book/round-ends": chapters.round_end,
        "book/events": chapters.events,
        "book/aid-abilities": cards,
        "book/general": chapters.general,
    }
    signs = _signs(chapters)
    versions = {
        key: [list(_versions(one, linked, signs.get(one.anchor, ""))) for one in some]
        for key, some in parts.items()
    }
    every = [one for some in versions.values() for one in some]
    aim = [
        plain(game.words.text(doc), stress=Stress.ITALIC) for doc in [game.tree.files[0].doc] if doc
    ]
    aim = [one for one in aim if _height([one]) < _LINES_A_PAGE / 8]
    aim += _terrains(game)
    room = _LINES_A_PAGE - _height(aim) - 2 * sum(map(bool, versions.values()))
    height = sum(_height(one[0]) for one in every)
    while height > room:
        longest = max(reversed(every), key=lambda one: (len(one), _height(one[0])))
        height -= _height(longest.pop(0))
        height += _height(longest[0])
    blocks: list[Block] = [*aim]
    for key, some in versions.items():
        if said := [paragraph for one in some for paragraph in one[0]]:
            blocks += [Heading(3, say(key)), *said]
    return [*blocks, plain(say("book/aid-is-short"), Style.NOTE)]


def _terrains(game: Compiled) -> list[Paragraph]:
    """What the signs on tiles stand for, and how far those may be laid."""
    if not (tiles := tiles_of(game)):
        return []
    paints = terrain_paints(Palette(game), tiles.terrain)
    return [colour_key(paints), plain(next(tile_facts(game)))]


def _signs(chapters: Chapters) -> dict[str, str]:
    """What the board shows for each event, by the anchor of its entry."""
    paints = Palette(chapters.game.compiled).events
    return {one.anchor: paints[one.name].sign for one in chapters.events if one.name in paints}


def _versions(entry: Entry, linked: bool, sign: str) -> Iterator[list[Paragraph]]:
    """Ever shorter, down to nothing."""
    said = [one for one in entry.paragraphs if not any(run.link for run in one.runs)]
    terms = [one for term in entry.terms for one in named(term.title, term.paragraphs)]
    for setting in entry.settings:
        question = Run(setting.question or setting.name, Stress.ITALIC)
        said.append(Paragraph((question, Run(" "), Run(setting.value, Stress.BOLD))))
    more = [Run(" …")] * bool(said[1:] or terms)
    opening = [one._replace(runs=(*one.runs, *more)) for one in said[:1] if one.style is Style.TEXT]
    title, link = entry.title or say("book/each-turn"), entry.anchor * linked
    title = say("book/showing", name=title, shown=sign) if sign else title
    indent = int(entry.sort is Sort.ABILITY and entry.kind is not None)  # under its ability
    for version in (said + terms, said, opening, []):
        paragraphs = named(title, version, link) if said or terms else []
        yield [one._replace(depth=one.depth + indent) for one in paragraphs]
    yield []


def _height(paragraphs: list[Paragraph]) -> float:
    widths = (
        max(10, _LETTERS_A_LINE - 4 * one.depth - 4 * (one.style is Style.RULE))
        for one in paragraphs
    )
    return sum(
        ceil(len(one.text) / width) + 0.25 for one, width in zip(paragraphs, widths, strict=True)
    )


class CardTexts:
    """What cards without a text in their table say."""

    def __init__(self, game: Compiled) -> None:
        self._prose, self._names = Prose(game), Names(game)
        self._blocks: dict[tuple[str, object], list[tuple[str, Passage]]] = {}
        firsts: dict[str, str] = {}
        for ability, kind, blocks in game.outline.abilities:
            heading = ability.name * (firsts.setdefault(kind, ability.name) != ability.name)
            for block in blocks:
                self._blocks.setdefault((kind, block.card), []).append((heading, block.passage))

    def of(self, kind: Kind, card: int) -> str:
        """A line for each of its own ability blocks, with their conditions."""
        lines = []
        for heading, passage in self._blocks.get((kind.name, kind.members[card]), ()):
            if said := _run_together(self._prose.read(passage).paragraphs):
                title = capital(self._names.of(heading))
                lines.append(say("paper/trait", heading=title, value=said) if heading else said)
        return "\n".join(lines)


def _run_together(paragraphs: list[Paragraph]) -> str:
    """A new line shows where a condition stops holding."""
    lines: list[list[str]] = [[]]
    depth = 0
    for one in (one for one in paragraphs if one.style is not Style.NOTE):
        if one.depth < depth:
            lines.append([])
        lines[-1].append(one.text)
        depth = one.depth
    return "\n".join(map(joined, lines))
