"""All that a person may type for the names of one game."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import product

from ruleplay.diagnostics.languages import LOCALES, speaking
from ruleplay.diagnostics.words import say
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.looks import look_of
from ruleplay.model.translation import PIECE, folded, without_article
from ruleplay.model.types import TRUTH, Kind, Member, Type, core
from ruleplay.traces import keywords


class Names:
    """Those of one sort. Their other spellings are worked out when the first is needed."""

    def __init__(
        self, sort: str, exact: Iterable[Member], spell: Callable[[Member], Iterable[str]]
    ) -> None:
        self.sort, self.exact, self._spell = sort, dict.fromkeys(exact), spell

    @cached_property
    def spellings(self) -> dict[Member, list[str]]:
        """Of each name, as they are shown."""
        return {name: [*dict.fromkeys(self._spell(name))] for name in self.exact}

    @cached_property
    def _by_spelling(self) -> dict[str, list[Member]]:
        found: dict[str, list[Member]] = {}
        for name, spellings in self.spellings.items():
            for spelling in dict.fromkeys(map(folded, spellings)):
                found.setdefault(spelling, []).append(name)
        return found

    def meant(self, typed: str) -> list[Member]:
        """What a word can stand for. A name that is typed exactly is the only one."""
        return [typed] if typed in self.exact else self._by_spelling.get(folded(typed), [])

    def __or__(self, other: "Names") -> "Names":
        def spell(name: Member) -> list[str]:
            return self.spellings.get(name, []) + other.spellings.get(name, [])

        return Names(self.sort, [*self.exact, *other.exact], spell)


def constants(*words: str) -> Names:
    """Some of `yes`, `no` and `none`, or other keywords."""
    return Names("word", words, lambda word: keywords.spellings(str(word)))


class Vocabulary:
    """A name may be typed as the rule file has it, as it is shown, or in any translation."""

    def __init__(self, game: Compiled) -> None:
        self.game = game
        self._members: dict[Kind, Names] = {TRUTH: constants("yes", "no")}
        self._sites: dict[tuple[SiteKind, str], list[Site]] = {}
        for site in game.sites:
            self._sites.setdefault((site.kind, site.name), []).append(site)
        self.players = Names("player", game.players.members, lambda name: [str(name)])
        self._members[game.players] = self.players
        self.dice = self.names("die", game.dice)
        decisions = (name for kind, name in self._sites if kind is SiteKind.DECISION)
        self.decisions = self.names("decision", decisions)
        abilities = (note.name for note in game.notes if note.kind is NoteKind.ABILITY)
        self.abilities = self.names("ability", abilities)
        self._places = [(one.name, one.type) for one in game.attributes]
        shown = [(n.name, n.type) for n in game.notes if n.kind is NoteKind.REVEAL and n.type]
        self._places += shown
        of_table = [a.name for a in game.attributes if not a.owner] + [name for name, _ in shown]
        self.of_table = self.names("attribute", filter(None, of_table))
        owners = dict.fromkeys(kind for one in game.attributes for kind in one.kinds[:1])
        pieces = (PIECE.fullmatch(str(one)) for kind in self.kinds for one in kind.members[:1])
        owned = [a.name for a in game.attributes if a.owner] + [p["pieces"] for p in pieces if p]
        self.owned = self.names("attribute", owned)
        self.owners = self.among("thing", [game.players, *owners])
        self.anything = self.among("thing", self.kinds)

    @cached_property
    def kinds(self) -> list[Kind]:
        """All whose members a trace can name."""
        game = self.game
        found = [game.players, *game.tree.kinds, *(core(one.type) for one in game.attributes)]
        found += (kind for one in game.attributes for kind in one.kinds)
        found += (part.item for site in game.sites for part in site.parts)
        return [kind for kind in dict.fromkeys(found) if isinstance(kind, Kind)]

    def sites(self, kind: SiteKind, name: str) -> list[Site]:
        """Where the game can wait for one die or one decision."""
        return self._sites.get((kind, name), [])

    def types_of(self, place: str) -> list[Type]:
        """Of the attributes with a name, and of what else is revealed under it."""
        return [*dict.fromkeys(of for name, of in self._places if name == place)]

    def names(self, sort: str, exact: Iterable[str]) -> Names:
        """For names that the rule files declare."""
        return Names(sort, exact, lambda name: self._shown(str(name)))

    def members(self, kind: Kind) -> Names:
        """Of one kind."""
        if kind not in self._members:
            self._members[kind] = Names("thing", kind.members, lambda m: self._member(kind, m))
        return self._members[kind]

    def among(self, sort: str, kinds: Iterable[Kind]) -> Names:
        """The members of several kinds."""
        each = [self.members(kind) for kind in dict.fromkeys(kinds)]
        return Names(
            sort,
            (name for names in each for name in names.exact),
            lambda name: (text for names in each for text in names.spellings.get(name, ())),
        )

    def _shown(self, name: str, title: str | None = None) -> Iterator[str]:
        called = self.game.tree.wording.names.get(name)
        texts = [*filter(None, [title, called and called.text, called and called.one])]
        for glossary in map(self.game.words.glossary, LOCALES):
            texts += filter(None, [glossary.names.get(name), *map(glossary.texts.get, texts)])
        yield from (name, *texts, *map(without_article, texts))

    def _member(self, kind: Kind, member: Member) -> Iterator[str]:
        name = str(member)
        yield from self._shown(name, kind.titles.get(member))
        if piece := PIECE.fullmatch(name):
            for sort, code in product(
                [*self._shown(kind.name), *self._shown(piece["pieces"])], LOCALES
            ):
                with speaking(code):
                    shown = say("narration/piece", kind=sort, **piece.groupdict())
                yield from (shown, f"{piece['player']} {sort} {piece['number']}")
        elif kind.parts:
            first, _, second = name.partition("_of_")
            symbol = look_of(self.game.looks, kind.name, member).symbol or ""
            ranks = [*self._shown(first), *filter(str.isalnum, symbol.split())]
            for one, other in product(ranks, self._shown(second)):
                yield from (f"{other} {one}", f"{one} {other}", f"{one} of {other}")
            if symbol:
                yield from (symbol, "".join(reversed(symbol.split())))
