"""Sorts a game's declarations into the chapters of its book, and marks where two games differ."""

from collections.abc import Iterator

from ruleplay.diagnostics.words import listing, say
from ruleplay.model import tree, values
from ruleplay.model.attributes import Attribute, Pairs
from ruleplay.model.outline import Passage
from ruleplay.model.placements import Placements
from ruleplay.model.types import Kind, PileOf, blank, core
from ruleplay.render.book import cards
from ruleplay.render.book.claims import read_aloud
from ruleplay.render.book.entries import Difference, Entry, Setting, Sort
from ruleplay.render.book.prose import Paragraph, Prose, Style
from ruleplay.render.palette import Paint, Palette, spoken, title_of
from ruleplay.render.panels import Form, Item, Panels
from ruleplay.render.picture.hulls import sample
from ruleplay.render.stacks import pieces_of
from ruleplay.render.wording import option_text
from ruleplay.runtime.game import Game

_MOST_SHOWN = 60
"""Of a die's faces or a kind's members."""


class Chapters:
    """A procedure, a definition or an attribute of the turn is explained where it is first used."""

    def __init__(self, game: Game) -> None:
        self.game, self._compiled = game, game.compiled
        outline = self._outline = game.compiled.outline
        self._prose = Prose(game.compiled)
        self._palette = Palette(game.compiled)
        self._panels = Panels(game.compiled, self._palette)
        self.settings = {name: self._setting(name) for name in game.compiled.options}
        self._unexplained = {
            passage.name: passage
            for (sort, name), passage in outline.passages.items()
            if sort in ("define", "procedure", "kind") or name.startswith("turn.")
            if name not in outline.tables
        }
        self.components = list(self._components())
        self.board = list(self._board())
        each_round = {body.span for body in game.compiled.tree.round_setups}
        setups = outline.all("setup")
        self.setup = [self._entry(Sort.SETUP, one) for one in setups if one.span not in each_round]
        self.round_start = [self._entry(Sort.ROUND, s) for s in setups if s.span in each_round]
        self.phases = self._added(Sort.PHASE, "before", "turn")
        phases = (self._entry(Sort.PHASE, one, code=bool(one.lines)) for one in outline.phases)
        self.phases += (entry for entry in phases if entry.paragraphs or not entry.name)
        self.phases += self._added(Sort.PHASE, "after", "turn")
        self.round_end = [self._entry(Sort.ROUND, one) for one in outline.all("ending")]
        self.tables = list(self._tables())
        self.abilities = list(self._abilities())
        """Each with its blocks."""
        self.events = list(self._events())
        self.general = [self._entry(Sort.RULE, n, say("book/score")) for n in outline.all("score")]
        self.general += (self._entry(Sort.RULE, one) for one in outline.all("always"))
        for ending in ("win", "draw", "loss"):
            self.general += self._added(Sort.RULE, "before", ending)
        self.gone: list[Entry] = []
        """What the base has and this game lacks."""
        self.other_settings: dict[str, str] = {}
        """The base's value of each option that differs."""

    @property
    def entries(self) -> list[Entry]:
        """All of them, in the order of the book."""
        chapters = (
            *(self.components, self.board, self.setup, self.round_start, self.phases),
            *(self.round_end, self.tables, *([one, *blocks] for one, blocks in self.abilities)),
            *(self.events, self.general),
        )
        return [entry for chapter in chapters for entry in chapter]

    def _setting(self, name: str) -> Setting:
        option = self._compiled.options[name]
        value = option_text(option)
        if option.of_words and isinstance(option.type, Kind):
            others = listing((word for word in option.type.texts if word != value), "or")
        else:
            others = str(values.allowed(option.type))
        return Setting(spoken(name), spoken(value), option.declared.doc, spoken(others))

    def _entry(self, sort: Sort, passage: Passage, name: str = "", code: bool = True) -> Entry:
        reading = self._prose.read(passage, code and sort is not Sort.COMPONENT)
        entry = Entry(sort, name or passage.name, reading.paragraphs, places=reading.places)
        waiting = reading.names[::-1]
        while waiting:
            used = waiting.pop()
            if used in self.settings and self.settings[used] not in entry.settings:
                entry.settings.append(self.settings[used])
            if declared := self._unexplained.pop(used, None):
                own = self._prose.read(declared, ("procedure", used) in self._outline.passages)
                waiting += own.names[::-1]
                entry.places |= own.places
                if (value := declared.value) and value.constant:
                    shown = values.show(value.type, value.constant).strip("[]{}")
                    own.paragraphs += [Paragraph(Style.LITERAL, shown)] * bool(shown)
                entry.terms += [Entry(Sort.TERM, used, own.paragraphs)] * bool(own.paragraphs)
        return entry

    def _added(self, sort: Sort, side: str, target: str) -> list[Entry]:
        """One entry for the lines that are added to something which has none of its own."""
        added = self._outline.additions.get((target, ""), ())
        title = f"book/{side}-{target}"
        entries = [self._entry(sort, one, say(title)) for word, one in added if word == side]
        for other in entries[1:]:
            entries[0].paragraphs += other.paragraphs
            entries[0].terms += other.terms
            entries[0].settings += (one for one in other.settings if one not in entries[0].settings)
            entries[0].places |= other.places
        return entries[:1]

    def _components(self) -> Iterator[Entry]:
        game, counts = self._compiled, self._compiled.tree.player_counts
        entry = self._entry(
            Sort.COMPONENT, self._outline.passages["players", ""], say("book/players")
        )
        key = "book/for-players-between" if len(counts) > 1 else "book/for-players"
        entry.paragraphs.insert(0, _text(key, fewest=counts[0], count=counts[-1]))
        yield entry
        yield from self._sides()
        yield from self._dice()
        declared = {passage.span: passage for passage in self._outline.all("attribute")}
        lasting = [a for a in game.attributes if not a.per_turn and a.span in declared]
        of_cards = (a for a in game.attributes if not pieces_of(game, self._palette, a))
        piled = {a.type.item for a in of_cards if isinstance(a.type, PileOf)}
        for kind in dict.fromkeys(core(attribute.type) for attribute in lasting):
            if isinstance(kind, Kind) and (passage := self._unexplained.pop(kind.name, None)):
                entry = self._entry(Sort.COMPONENT, passage)
                item = self._panels.card if kind in piled else self._panels.item
                entry.items = [item(kind, at) for at in range(len(kind))[:_MOST_SHOWN]]
                yield entry
        yield from self._shapes()
        for pieces, count in self._outline.pieces:
            entry = self._entry(Sort.COMPONENT, pieces)
            each = _text("book/pieces", many=spoken(count), pieces=spoken(pieces.name))
            entry.paragraphs.insert(0, each)
            yield entry
        yield from filter(None, (self._attribute(a, declared[a.span]) for a in lasting))

    def _shapes(self) -> Iterator[Entry]:
        game = self._compiled
        for kind in (kind for kind in game.tree.kinds if isinstance(kind, Placements)):
            for name, (cells, mirrored, _) in kind.shapes.items():
                assert game.board and game.board.tiling
                entry = self._entry(Sort.COMPONENT, self._outline.passages["shape", name])
                facts = [say("book/shape", count=len(cells)), say("book/shape-mirrored") * mirrored]
                entry.paragraphs.insert(0, Paragraph(Style.TEXT, " ".join(facts).strip()))
                drawn = tuple(sample(cells, game.board.tiling))
                entry.items = [Item(Form.SHAPE, Paint(spoken(name), "", None, None), shapes=drawn)]
                yield entry

    def _sides(self) -> Iterator[Entry]:
        """What players play for, and with whom."""
        game, outline = self._compiled, self._outline
        parts = [(one, say("book/aim"), cards.aim_of(game)) for one in outline.all("aim")]
        for number, team in enumerate(outline.all("team")):
            parts.append((team, say("book/team", name=team.name), cards.seats_of(game, number)))
        parts += (
            (one, say("book/teams"), say("book/teams-secret")) for one in outline.all("teams")
        )
        for passage, title, fact in parts:
            entry = self._entry(Sort.COMPONENT, passage, title)
            entry.paragraphs.insert(0, Paragraph(Style.TEXT, fact))
            yield entry

    def _tables(self) -> Iterator[Entry]:
        for kind in self._compiled.tree.kinds:
            if parts := self._outline.tables.get(kind.name):
                entry = self._entry(Sort.TABLE, parts[0], code=False)
                for change in parts[1:]:
                    entry.paragraphs += self._prose.read(change, False).paragraphs
                entry.table = cards.card_table(self._compiled, kind)
                yield entry

    def _abilities(self) -> Iterator[tuple[Entry, list[Entry]]]:
        """A card's text stands in for its block's first sentence. Without both, the code does."""
        kinds = {kind.name: kind for kind in self._compiled.tree.kinds}
        for declared, kind_name, blocks in self._outline.abilities:
            ability, kind, own = (
                self._entry(Sort.ABILITY, declared, code=False),
                kinds[kind_name],
                [],
            )
            for passage, card, which in blocks:
                if card is None or card in kind.index:
                    text = kind.sentences.get(card or "")
                    entry = self._entry(Sort.ABILITY, passage, f"{passage.name} {which}", not text)
                    if text and not passage.doc:
                        entry.paragraphs.insert(0, Paragraph(Style.TEXT, text))
                    entry.heading = title_of(kind, kind.index[card]) if card else read_aloud(which)
                    own += [entry] * bool(entry.paragraphs)
            yield ability, own

    def _dice(self) -> Iterator[Entry]:
        """Dice that are alike share an entry."""
        faces, passages = self._compiled.dice, self._outline.passages
        for of, _ in faces.values():
            self._unexplained.pop(getattr(of, "name", ""), None)
        alike: dict[object, list[str]] = {}
        for name in self._panels.rolled:
            body = self._compiled.looks.get(("Die", name))
            alike.setdefault((faces[name], passages["die", name].doc, body), []).append(name)
        for names in alike.values():
            first, title = names[0], say("book/dice", count=len(names), names=", ".join(names))
            entry = self._entry(Sort.COMPONENT, passages["die", first], title)
            entry.items = [self._panels.die(first, at) for at in faces[first][1][:_MOST_SHOWN]]
            yield entry

    def _attribute(self, attribute: Attribute, passage: Passage) -> Entry | None:
        owner, firsts = attribute.owner, attribute.start
        title = say("book/of-each", name=attribute.name, owner=owner.name.lower()) if owner else ""
        if isinstance(owner, Pairs):
            first, second = (kind.name.lower() for kind in attribute.kinds)
            title = say("book/of-each-pair", name=attribute.name, first=first, second=second)
        entry = self._entry(Sort.COMPONENT, passage, title)
        changes = attribute.address is not None
        facts = list(cards.sight_of(attribute))
        on_board = owner is not None and owner is self._compiled.fields
        bare = not (entry.paragraphs or facts or on_board)
        if pieces := pieces_of(self._compiled, self._palette, attribute):
            facts = [cards.stack_facts(attribute, pieces)]
        elif isinstance(attribute.type, PileOf):
            facts += cards.pile_facts(attribute, attribute.type, self._palette)
        elif (
            changes
            and len(set(firsts)) == 1
            and (bare or attribute.has_start or firsts[0] != blank(attribute.type))
        ):
            shown = values.show(attribute.type, firsts[0]).strip("[]{}")
            whole = len(shown.split(",")) == len(getattr(core(attribute.type), "members", ())) > 2
            key = "book/begins-full" if whole else "book/begins" if shown else "book/begins-empty"
            facts.append(say(key, value=spoken(shown)))
        elif changes and len(set(firsts)) > 1 and owner is self._compiled.players:
            each = [spoken(values.show(attribute.type, words)) for words in firsts]
            facts.append(say("book/begins-by-seat", values=each))
        facts += [say("book/anew")] * attribute.per_round
        entry.paragraphs += [Paragraph(Style.TEXT, " ".join(facts))] * bool(facts)
        return entry if entry.paragraphs or (changes and not on_board) else None

    def _board(self) -> Iterator[Entry]:
        if parts := self._outline.board:
            paragraphs = [one for part in parts for one in self._prose.read(part, False).paragraphs]
            paragraphs += (Paragraph(Style.TEXT, fact) for fact in cards.tile_facts(self._compiled))
            yield Entry(Sort.BOARD, say("page/board"), paragraphs, places={p.span for p in parts})

    def _events(self) -> Iterator[Entry]:
        for event in self._outline.all("event"):
            placed = self._compiled.events[event.name]
            if placed or any(isinstance(line, tree.Watch) for line in event.lines or ()):
                entry = self._entry(Sort.EVENT, event)
                fields = []
                for field, (arguments, _) in placed.items():
                    given = ", ".join(values.show(*argument) for argument in arguments)
                    fields.append(spoken(f"{field} ({given})" if given else field))
                where = say("book/on-fields", count=len(fields), fields=", ".join(fields))
                entry.paragraphs += [Paragraph(Style.WHERE, where)] * bool(fields)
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
                [one for one in which.said() if one.kind is not Style.AGAIN] if which else []
                for which in (entry, old)
            )
            entry.fresh.update({*own, *entry.settings} - known if old else ())
            if old and old.table and entry.table:
                entry.fresh.update(set(entry.table.rows) - set(old.table.rows))
            entry.dropped = [one for one in former if one not in still_said]
            if old is None:
                entry.mark = Difference.NEW
            elif (
                entry.fresh
                or entry.dropped
                or entry.places - places
                or (entry.items, entry.table) != (old.items, old.table)
            ):
                entry.mark = Difference.CHANGED
        self.gone = list(theirs.values())
        self.other_settings = {
            setting.name: base.settings[name].value if name in base.settings else ""
            for name, setting in self.settings.items()
            if setting not in known
        }

    def shorten(self) -> None:
        """Leaves out the explanations that the base's pages have, for a variant that follows."""
        for entry in self.entries:
            if entry.mark is Difference.CHANGED:
                entry.terms = [t for t in entry.terms if entry.fresh.intersection(t.paragraphs)]
                entry.settings = [one for one in entry.settings if one in entry.fresh]


def _text(key: str, **facts: object) -> Paragraph:
    return Paragraph(Style.TEXT, say(key, **facts))
