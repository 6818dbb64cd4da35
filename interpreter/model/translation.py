"""A game's own words in the language that is spoken: the one lookup, and its inverse."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from functools import cache
from typing import NamedTuple, TypeVar, cast

from ruleplay.diagnostics.languages import ENGLISH, LOCALES, language, speaking
from ruleplay.diagnostics.words import Phrase, has_wording, noun, say
from ruleplay.model.columns import Column
from ruleplay.model.declarations import Glossary
from ruleplay.model.inputs import Domain, Site
from ruleplay.model.types import TRUTH, Kind, ListOf, Member, Optional, SetOf, Type, core
from ruleplay.model.wording import Calling

_T = TypeVar("_T", bound=Type)

PIECE = re.compile(r"(?P<player>.*)\.(?P<pieces>\w+)\[(?P<number>\d+)\]")
"""The name of one of a player's pieces, such as `Ann.pawns[2]`."""
_ARTICLE = re.compile("^(?:der|die|das) ")
"""The inverse knows every language at once, whichever is spoken."""
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def folded(word: str) -> str:
    """The same for all ways to type a word: `Grüne Karte` and `gruene_karte`."""
    word = unicodedata.normalize("NFC", word).casefold().translate(_SPELLED_OUT)
    return re.sub(r"[\s_-]", "", word)


def without_article(name: str) -> str:
    """`Farbwürfel` for `der Farbwürfel`."""
    return _ARTICLE.sub("", name)


@cache
def missed_turn() -> str:
    """The sentence for a line that ruleplay adds to the rules. Like theirs, it is translated only
    when it is shown."""
    with speaking(ENGLISH):
        return say("rules/misses-a-turn")


class Translation:
    """Whatever has no translation stays as the rule file writes it.

    One serves all languages: each call looks at the one that is spoken then.
    """

    def __init__(
        self, files: Iterable[Callable[[str], Glossary | None]], called: Mapping[str, Calling]
    ) -> None:
        self._files, self._called = tuple(files), called
        self._read: dict[str, Glossary] = {}

    def glossary(self, code: str) -> Glossary:
        """A house rule's entries go before those of its base. A broken file is an error."""
        if code not in self._read:
            whole = Glossary({}, {})
            for one in filter(None, (read(code) for read in self._files)):
                whole.texts.update(one.texts)
                whole.names.update(one.names)
            self._read[code] = whole
        return self._read[code]

    def text(self, text: str) -> str:
        """A title, a card's text, or sentences, also after the title of a card and a colon."""
        if text == missed_turn():
            return say("rules/misses-a-turn")
        texts = self.glossary(language()).texts
        if not texts or text in texts:
            return texts.get(text, text)
        return " ".join(self._in_parts(text, texts))

    def _in_parts(self, text: str, texts: dict[str, str]) -> Iterator[str]:
        words, start = text.split(" "), 0
        ends = [at + 1 for at, word in enumerate(words) if not word[-1:].isalnum()] + [len(words)]
        while start < len(words):
            later = [end for end in ends if end > start]
            for end in reversed(later):
                part = " ".join(words[start:end])
                title = part[:-1] if part.endswith(":") and not start else None
                if title and (found := texts.get(title) or self.translated_name(title)):
                    part = f"{found}:"
                    break
                if part in texts:
                    part = texts[part]
                    break
            yield part
            start = end

    def later(self, text: str) -> Phrase | str:
        """`text`, for a message that is worded when it is shown."""
        return Phrase("list/sentences", sentences=(_Later(self, text),)) if text else ""

    def translated_name(self, name: str) -> str | None:
        """None if there is no translation. ruleplay has its own for the names that it brings."""
        found = self.glossary(language()).names.get(name)
        if found is None and language() != ENGLISH and has_wording(f"name/{name}"):
            return say(f"name/{name}")
        return found and noun(found)

    def called(self, text: str) -> str:
        """The words of a `call` line, or a card's title."""
        return noun(self.text(text))

    def spoken(self, name: object) -> str:
        """As a `call` line or the translation has it, or else with blanks for underscores."""
        if called := self._called.get(str(name)):
            return self.called(called.text)
        return self.translated_name(str(name)) or str(name).replace("_", " ")

    def heading(self, column: Column) -> str:
        """`spoken`, but as its spreadsheet heads it where the rules give it no other words."""
        if column.name in self._called or self.translated_name(column.name):
            return self.spoken(column.name)
        if column.name == "copies" and column.heading in ("", "copies"):
            return say("table/copies")
        return column.heading or self.spoken(column.name)

    def shown(self, name: object) -> str:
        """For reports, which keep a name as the file has it unless it is translated."""
        called = self._called.get(str(name))
        translated = called and self.glossary(language()).texts.get(called.text)
        return noun(translated) if translated else self.name(str(name))

    def title(self, kind: Kind, index: int) -> str:
        """`member`, but `spoken`."""
        member = kind.members[index]
        if kind is TRUTH or kind.name == "Player" or member in kind.titles:
            return self.member(kind, member)
        return self.spoken(member)

    def card_text(self, kind: Kind, index: int) -> str:
        """What a card's table prints on it, if anything."""
        return self.text(kind.sentences.get(kind.members[index], ""))

    def name(self, name: str) -> str:
        """Of a member, attribute, decision, phase, die, option or anything else."""
        return self.translated_name(name) or name

    def member(self, kind: Kind, member: Member) -> str:
        """A card's title, or a member's name. Players keep theirs."""
        if kind is TRUTH:
            return say("value/yes" if member else "value/no")
        if member in kind.titles:
            return self.called(kind.titles[member])
        return str(member) if kind.name == "Player" else self.name(str(member))

    def site(self, site: Site) -> Site:
        """With the names that its player reads. In English they are those of a trace."""
        if self._is_plain_english:
            return site
        parts = tuple(map(self._part, site.parts))
        way_out = site.way_out and self.spoken(site.way_out)
        return site._replace(name=self.spoken(site.name), parts=parts, way_out=way_out)

    def _part(self, part: Domain) -> Domain:
        return part._replace(name=self.spoken(part.name), type=self.shown_type(part.type))

    def shown_type(self, of: _T) -> _T:
        """One that writes its members as they are shown. In English it is the type itself."""
        kind = core(of)
        if self._is_plain_english or type(kind) is not Kind or kind.name == "Player":
            return of
        shown = copy(kind)
        shown.texts = tuple(self._option(kind, at) for at in range(len(kind)))
        if isinstance(of, Optional):
            return cast(_T, of._replace(inner=shown))
        return cast(_T, of._replace(item=shown) if isinstance(of, SetOf | ListOf) else shown)

    @property
    def _is_plain_english(self) -> bool:
        return language() == ENGLISH and not any(self.glossary(ENGLISH))

    def _option(self, kind: Kind, at: int) -> str:
        if piece := PIECE.fullmatch(str(kind.members[at])):
            called = self._called.get(kind.name)
            sort = self.called(called.one) if called and called.one else self.spoken(kind.name)
            return say("narration/piece", kind=sort, **piece.groupdict())
        return self.title(kind, at)

    def meant(self, typed: str, names: Iterable[str], kind: Kind | None = None) -> list[str]:
        """Those names that a word can stand for, in any language and however it is spelled.

        With their `kind`, the titles of cards count too. A name that is typed exactly is the
        only one.
        """
        names, wanted = list(dict.fromkeys(names)), folded(typed)
        if typed in names:
            return [typed]
        glossaries = [self.glossary(code) for code in LOCALES]

        def spellings(name: str) -> Iterator[str]:
            called = self._called.get(name)
            titles = [kind.titles.get(name) if kind else None, *(called[:2] if called else ())]
            yield from (name, *(one.names.get(name, name) for one in glossaries))
            for title in filter(None, titles):
                yield from (title, *(one.texts.get(title, title) for one in glossaries))

        def fits(spelling: str) -> bool:
            return wanted in (folded(spelling), folded(without_article(spelling)))

        return [name for name in names if any(map(fits, spellings(name)))]


class _Later(NamedTuple):
    translation: Translation
    text: str

    def __str__(self) -> str:
        return self.translation.text(self.text)
