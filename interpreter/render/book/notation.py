"""The chapter on how to write a game down, so that `replay` can follow it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.words import Phrase, Text, joined, say
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import Domain, Site, SiteKind
from ruleplay.model.types import Kind, ListOf, SetOf
from ruleplay.render.book.blocks import (
    Block,
    Box,
    Paragraph,
    Purpose,
    Row,
    Run,
    Style,
    Table,
    plain,
)
from ruleplay.render.book.chapters import Chapters
from ruleplay.render.narration.names import Names
from ruleplay.runtime.game import Game
from ruleplay.runtime.transcript import header_lines

_MOST_LISTED = 12
_MOST_INPUTS = 60
_TURNS_SHOWN = 2


def notation(chapters: Chapters) -> Iterator[Block]:
    """The sorts of line, and the beginning of a game."""
    game = chapters.game.compiled
    yield plain(say("book/notes-how"))
    yield Table([say("book/notes-line"), say("book/notes-what")], list(_rows(chapters, game)))
    yield plain(say("book/notes-sample"))
    yield Box(Purpose.STORY, [plain(line, Style.TYPED) for line in sample(chapters.game)])


def _rows(chapters: Chapters, game: Compiled) -> Iterator[Row]:
    seen: set[str] = set()
    for site in game.sites:
        head = _head(chapters, site)
        if head and head not in seen:
            seen.add(head)
            parts = [_part(game, site, part) for part in site.parts]
            said = [say("book/notes-parts", parts=", ".join(map(str, parts)))]
            said += [say("book/notes-way-out", word=site.way_out)] * bool(site.way_out)
            runs = [Run(joined(said))]
            anchor = chapters.prose.decisions.get(site.name, "")
            if site.kind is SiteKind.DECISION and chapters.titles.get(anchor):
                runs += [Run(f" {say('book/see')} "), Run(chapters.titles[anchor], link=anchor)]
            yield Row([[plain(f"{head}: …", Style.TYPED)], [Paragraph(runs)]])


def _head(chapters: Chapters, site: Site) -> str:
    """Empty for an input that cannot come up."""
    if site.kind is SiteKind.DEAL:
        return f"deal {site.attribute.path() if site.attribute else site.name}"
    if site.kind is SiteKind.ROLL:
        return f"roll {site.name}" * (site.name in chapters.dice)
    player = chapters.game.compiled.players.texts[0]
    return f"{player} {site.name}" * (site.name in chapters.prose.decisions)


def _part(game: Compiled, site: Site, part: Domain) -> Text:
    kind = part.item
    if not isinstance(kind, Kind):
        what = Phrase("book/notes-number")
    elif kind is game.players:
        what = Phrase("book/notes-player")
    elif len(kind) <= _MOST_LISTED and kind is not game.fields:
        what = Phrase("book/notes-one-of", words=kind.texts)
    else:
        what = Phrase("book/notes-such-as", words=(kind.texts[len(kind) // 2], kind.texts[-1]))
    if isinstance(part.type, SetOf | ListOf):
        key = "book/notes-set" if isinstance(part.type, SetOf) else "book/notes-list"
        what = Phrase(key, what=what)
    if site.kind is SiteKind.DECISION:
        return Phrase("book/notes-part", name=Names(game).of(part.name), what=what)
    return what


def sample(game: Game) -> list[str]:
    """The header and the first inputs of a random game. Deals to one place share a line."""
    inputs: list[tuple[str, str]] = []
    header: list[str] = []
    with suppress(RuleplayError):  # rules that break down still get their book
        play = game.start(seed=1)
        header = [one for one in header_lines(play, None, True) if not one.startswith("seed ")]
        while (site := play.site) and play.turns <= _TURNS_SHOWN and len(inputs) < _MOST_INPUTS:
            head, option = play.head, play.random_option()
            play.answer(option)
            inputs.append((head, site.text(option)))
    lines = []
    for head, run in groupby(inputs, lambda one: one[0]):
        said = [value for _, value in run]
        lines += [
            f"{head}: {one}" for one in ([", ".join(said)] if head.startswith("deal ") else said)
        ]
    return header + lines
