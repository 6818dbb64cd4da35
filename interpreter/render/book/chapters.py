"""Sorts a game's declarations into the chapters of its book, and marks where two games differ."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import attrs

from ruleplay.diagnostics.words import listing
from ruleplay.model import values
from ruleplay.model.attributes import Attribute
from ruleplay.model.types import Kind, blank, core
from ruleplay.render.book.prose import Paragraph, Prose
from ruleplay.render.palette import Palette, spoken
from ruleplay.render.panels import Item, Panels
from ruleplay.render.wording import option_text
from ruleplay.runtime.game import Game
from ruleplay.syntax import tree as syntax

_MOST_SHOWN = 60
"""Of a die's faces or a kind's members."""


class Setting(NamedTuple):
    """An option in force."""

    name: str
    value: str
    question: str
    others: str
    """What else it could be."""


@attrs.define
class Entry:
    """A headed piece of the book. `mark` is new or changed, if it differs from the base."""

    sort: str
    name: str
    paragraphs: list[Paragraph] = attrs.Factory(list)
    items: list[Item] = attrs.Factory(list)
    terms: list["Entry"] = attrs.Factory(list)
    settings: list[Setting] = attrs.Factory(list)
    places: set[object] = attrs.Factory(set)
    """Of the declarations behind it: a replaced rule is a change even if it reads the same."""
    mark: str = ""
    fresh: set[object] = attrs.Factory(set)
    """Those of its paragraphs and settings that the base lacks."""
    dropped: list[Paragraph] = attrs.Factory(list)

    @property
    def title(self) -> str:
        """Its name as a heading."""
        words = spoken(self.name)
        return words[:1].upper() + words[1:]

    def said(self) -> list[Paragraph]:
        """Its paragraphs and those of its terms."""
        return [*self.paragraphs, *(one for term in self.terms for one in term.paragraphs)]

    def news(self) -> list[str]:
        """Its sentences that the base lacks."""
        said = (
            self.paragraphs if self.mark == "new" else filter(self.fresh.__contains__, self.said())
        )
        return [one.text for one in said if one.kind in ("text", "rule", "where")]


class Chapters:
    """A procedure, a definition or an attribute of the turn is explained where it is first used."""

    def __init__(self, game: Game) -> None:
        self.game, self._compiled = game, game.compiled
        rules = game.compiled.rules
        self._prose = Prose(game)
        self._panels = Panels(game.compiled, Palette(game.compiled))
        self.settings = {name: self._setting(name) for name in game.compiled.options}
        self._unexplained = {
            name: node
            for (sort, name), node in rules.declarations.items()
            if sort in ("define", "procedure", "kind")
        }
        self._unexplained |= {a.name: a.node for a in game.compiled.attributes if a.per_turn}
        self.components = list(self._components())
        self.board = list(self._board())
        self.setup = [self._entry("set-up", n.name.text, n) for n in rules.all(syntax.Setup)]
        self.phases = list(self._phases())
        self.events = list(self._events())
        self.general = [self._entry("rule", "score", node) for node in rules.all(syntax.Score)]
        self.general += (self._entry("rule", n.name.text, n) for n in rules.all(syntax.Always))
        self.gone: list[Entry] = []
        """What the base has and this game lacks."""
        self.other_settings: dict[str, str] = {}
        """The base's value of each option that differs."""

    @property
    def entries(self) -> list[Entry]:
        """All of them, in the order of the book."""
        chapters = (self.components, self.board, self.setup, self.phases, self.events, self.general)
        return [entry for chapter in chapters for entry in chapter]

    def _setting(self, name: str) -> Setting:
        option = self._compiled.options[name]
        value, node = option_text(option), option.node
        if isinstance(node, syntax.WordOption):
            others = listing((word.text for word in node.words if word.text != value), "or")
        else:
            others = str(values.allowed(option.type))
        return Setting(spoken(name), spoken(value), syntax.doc_of(node), spoken(others))

    def _entry(self, sort: str, name: str, node: syntax.Node, code: bool = True) -> Entry:
        reading = self._prose.read(node, code)
        entry = Entry(sort, name, reading.paragraphs, places={n.span for n in reading.sources})
        waiting = reading.names[::-1]
        while waiting:
            used = waiting.pop()
            if used in self.settings and self.settings[used] not in entry.settings:
                entry.settings.append(self.settings[used])
            if declared := self._unexplained.pop(used, None):
                own = self._prose.read(declared, isinstance(declared, syntax.Procedure))
                waiting += own.names[::-1]
                entry.places |= {source.span for source in own.sources}
                value = (
                    self._prose.literal(declared) if isinstance(declared, syntax.Definition) else ""
                )
                paragraphs = own.paragraphs + [Paragraph("value", value)] * bool(value)
                entry.terms += [Entry("term", used, paragraphs)] * bool(paragraphs)
        return entry

    def _components(self) -> Iterator[Entry]:
        game = self._compiled
        (players,) = game.rules.all(syntax.Players)
        fewest, most = players.fewest.value, players.most and players.most.value
        count = f"{fewest} to {most}" if most else str(fewest)
        entry = self._entry("component", "players", players, False)
        entry.paragraphs.insert(0, Paragraph("text", f"For {count} player{'s' * (count != '1')}."))
        yield entry
        yield from self._dice()
        lasting = [
            a
            for a in game.attributes
            if not a.per_turn and a.node in game.rules.all(syntax.Attribute)
        ]
        for kind in dict.fromkeys(core(attribute.type) for attribute in lasting):
            if isinstance(kind, Kind) and (node := self._unexplained.pop(kind.name, None)):
                entry = self._entry("component", kind.name, node, False)
                entry.items = [self._panels.item(kind, at) for at in range(len(kind))[:_MOST_SHOWN]]
                yield entry
        for pieces in game.rules.all(syntax.Pieces):
            entry = self._entry("component", pieces.name.text, pieces, False)
            each = spoken(f"Each player has {pieces.count.span.text} {pieces.name.text}.")
            entry.paragraphs.insert(0, Paragraph("text", each))
            yield entry
        yield from filter(None, map(self._attribute, lasting))

    def _dice(self) -> Iterator[Entry]:
        """Dice that are alike share an entry."""
        faces = self._compiled.dice
        for of, _ in faces.values():
            self._unexplained.pop(getattr(of, "name", ""), None)
        alike: dict[object, list[syntax.Dice]] = {}
        for die in self._compiled.rules.all(syntax.Dice):
            if (name := die.names[0].text) in self._panels.rolled:
                body = self._compiled.looks.get(("Die", name))
                alike.setdefault((faces[name], syntax.doc_of(die), body), []).append(die)
        for dice in alike.values():
            names = [die.names[0].text for die in dice]
            title = f"{len(names)} dice: {', '.join(names)}" if len(names) > 1 else names[0]
            entry = self._entry("component", title, dice[0], False)
            entry.items = [
                self._panels.die(names[0], at) for at in faces[names[0]][1][:_MOST_SHOWN]
            ]
            yield entry

    def _attribute(self, attribute: Attribute) -> Entry | None:
        owner, firsts = attribute.owner, attribute.start
        whose = f" (each {owner.name.lower()})" if owner else ""
        entry = self._entry("component", attribute.name + whose, attribute.node, False)
        changes = attribute.address is not None
        facts = ["It is secret."] * attribute.secret
        on_board = owner is not None and owner is self._compiled.fields
        bare = not (entry.paragraphs or facts or on_board)
        if (
            changes
            and len(set(firsts)) == 1
            and (bare or attribute.node.start or firsts[0] != blank(attribute.type))
        ):
            shown = values.show(attribute.type, firsts[0]).strip("[]{}")
            whole = len(shown.split(",")) == len(getattr(core(attribute.type), "members", ())) > 2
            facts.append(
                f"At the beginning: {'all of them' if whole else spoken(shown) or 'none'}."
            )
        elif changes and len(set(firsts)) > 1 and owner is self._compiled.players:
            shown = listing(spoken(values.show(attribute.type, words)) for words in firsts)
            facts.append(f"At the beginning, seat by seat: {shown}.")
        entry.paragraphs += [Paragraph("text", " ".join(facts))] * bool(facts)
        return entry if entry.paragraphs or (changes and not on_board) else None

    def _board(self) -> Iterator[Entry]:
        rules = self._compiled.rules
        if rules.board:
            parts = [rules.board, *rules.board_changes.get(rules.board.name.text, ())]
            readings = (self._prose.read(part, False) for part in parts)
            paragraphs = [one for reading in readings for one in reading.paragraphs]
            yield Entry("board", "the board", paragraphs, places={part.span for part in parts})

    def _phases(self) -> Iterator[Entry]:
        """Statements outside any phase count as one without a name."""
        for named, run in groupby(self._compiled.rules.turn, lambda n: isinstance(n, syntax.Phase)):
            lines = tuple(run)
            if not named:
                yield self._entry("phase", "", syntax.Turn(lines[0].span, lines))
            for node in lines:
                if isinstance(node, syntax.Phase):
                    entry = self._entry("phase", node.name.text, node, bool(node.body))
                    yield from [entry] * bool(entry.paragraphs)

    def _events(self) -> Iterator[Entry]:
        for event in self._compiled.rules.all(syntax.Event):
            placed = self._compiled.events[event.name.text]
            if placed or any(isinstance(line, syntax.When) for line in event.body):
                entry = self._entry("event", event.name.text, event)
                fields = []
                for field, (arguments, _) in placed.items():
                    given = ", ".join(values.show(*argument) for argument in arguments)
                    fields.append(spoken(f"{field} ({given})" if given else field))
                where = f"On field{'s' * (len(fields) > 1)} {', '.join(fields)}."
                entry.paragraphs += [Paragraph("where", where)] * bool(fields)
                yield entry

    def mark_against(self, base: "Chapters") -> None:
        """Notes what is new, changed or gone."""
        theirs = {(entry.sort, entry.name): entry for entry in base.entries}
        known = {*base.settings.values(), *(one for e in base.entries for one in e.said())}
        places = {place for entry in base.entries for place in entry.places}
        still_said = {one for entry in self.entries for one in entry.said()}
        for entry in self.entries:
            old = theirs.pop((entry.sort, entry.name), None)
            own, former = (
                [one for one in which.said() if one.kind != "again"] if which else []
                for which in (entry, old)
            )
            entry.fresh.update({*own, *entry.settings} - known if old else ())
            entry.dropped = [one for one in former if one not in still_said]
            if old is None:
                entry.mark = "new"
            elif entry.fresh or entry.dropped or entry.places - places or entry.items != old.items:
                entry.mark = "changed"
        self.gone = list(theirs.values())
        self.other_settings = {
            setting.name: base.settings[name].value if name in base.settings else ""
            for name, setting in self.settings.items()
            if setting not in known
        }

    def shorten(self) -> None:
        """Leaves out the explanations that the base's pages have, for a variant that follows."""
        for entry in self.entries:
            if entry.mark == "changed":
                entry.terms = [t for t in entry.terms if entry.fresh.intersection(t.paragraphs)]
                entry.settings = [one for one in entry.settings if one in entry.fresh]
