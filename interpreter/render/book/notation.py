"""The chapter on how to write a game down, so that `replay` can follow it."""

from collections.abc import Iterator
from contextlib import suppress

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
from ruleplay.render.book.typed_words import TypedWords, header_line
from ruleplay.render.narration.names import Names
from ruleplay.runtime.game import Game
from ruleplay.runtime.transcript import header_lines

_MOST_LISTED = 12
_MOST_INPUTS = 60
_TURNS_SHOWN = 2
_LETTERS_A_LINE = 48
"""Deals to one place share a line up to here. One that wrapped would be copied as two."""


def notation(chapters: Chapters) -> Iterator[Block]:
    """The sorts of line, and the beginning of a game."""
    game = chapters.game.compiled
    yield plain(say("book/notes-how"))
    yield Table([say("book/notes-line"), say("book/notes-what")], list(_rows(chapters, game)))
    yield plain(say("book/notes-sample"), Style.LEAD)
    yield Box(Purpose.STORY, [plain(line, Style.TYPED) for line in sample(chapters.game)])


def _rows(chapters: Chapters, game: Compiled) -> Iterator[Row]:
    typed = TypedWords(game)
    alike: dict[str, list[Site]] = {}
    for site in game.sites:
        if head := _head(chapters, site):
            alike.setdefault(typed.head(site, head), []).append(site)
    for head, sites in alike.items():
        site = sites[0]
        parts = [_part(game, typed, site, part) for part in site.parts]
        said = [say("book/notes-parts", parts=", ".join(map(str, parts)))]
        ways_out = dict.fromkeys(one.way_out for one in sites if one.way_out)
        said += [say("book/notes-way-out", word=word) for word in typed.values(site, ways_out)]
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


def _part(game: Compiled, typed: TypedWords, site: Site, part: Domain) -> Text:
    kind = part.item
    if not isinstance(kind, Kind):
        what = Phrase("book/notes-number")
    elif kind is game.players:
        what = Phrase("book/notes-player")
    elif len(kind) <= _MOST_LISTED and kind is not game.fields:
        what = Phrase("book/notes-one-of", words=typed.values(site, kind.texts))
    else:
        some = (kind.texts[len(kind) // 2], kind.texts[-1])
        what = Phrase("book/notes-such-as", words=typed.values(site, some))
    if isinstance(part.type, SetOf | ListOf):
        key = "book/notes-set" if isinstance(part.type, SetOf) else "book/notes-list"
        what = Phrase(key, what=what)
    if site.kind is SiteKind.DECISION:
        return Phrase("book/notes-part", name=Names(game).of(part.name), what=what)
    return what


def sample(game: Game) -> list[str]:
    """The header and the first inputs of a random game."""
    typed = TypedWords(game.compiled)
    lines: list[str] = []
    with suppress(RuleplayError):  # rules that break down still get their book
        play = game.start(seed=1)
        header = header_lines(play, None, True)
        lines += (header_line(one) for one in header if not one.startswith(("trace ", "seed ")))
        for _ in range(_MOST_INPUTS):
            if not (site := play.site) or play.turns > _TURNS_SHOWN:
                break
            head, option = typed.head(site, play.head), play.random_option()
            play.answer(option)
            (value,) = typed.values(site, [site.text(option)])
            shared = f"{lines[-1]}, {value}"
            is_dealt_on = site.kind is SiteKind.DEAL and shared.startswith(f"{head}: ")
            if is_dealt_on and len(shared) <= _LETTERS_A_LINE:
                lines[-1] = shared
            else:
                lines.append(f"{head}: {value}")
    return lines
