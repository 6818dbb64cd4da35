"""Sorts a game's declarations into the chapters of its book, and marks where two games differ."""

from collections.abc import Iterator

from ruleplay.diagnostics.record import warning
from ruleplay.diagnostics.words import joined, listing, say
from ruleplay.model import tree, values
from ruleplay.model.attributes import Attribute, Pairs
from ruleplay.model.inputs import SiteKind
from ruleplay.model.outline import Passage
from ruleplay.model.placements import Placements
from ruleplay.model.types import Kind, PileOf, blank, core
from ruleplay.model.values import members
from ruleplay.render.book import cards
from ruleplay.render.book.blocks import Stress, Style, capital, plain
from ruleplay.render.book.conditions import Siblings
from ruleplay.render.book.entries import Difference, Entry, Setting, Sort, with_leads
from ruleplay.render.book.prose import Prose
from ruleplay.render.narration.names import Names
from ruleplay.render.palette import Paint, Palette
from ruleplay.render.panels import Form, Item, Panels
from ruleplay.render.picture.hulls import sample
from ruleplay.render.stacks import pieces_of
from ruleplay.runtime.game import Game

_MOST_SHOWN = 60
"""Of a die's faces or a kind's members."""


class Chapters:
    """A procedure, a definition or an attribute of the turn is explained where it is first used.

    Anchors begin with `prefix`. Without `siblings` they are for the game's number of players alone.
    """

    def __init__(self, game: Game, siblings: Siblings = tuple, prefix: str = "rule") -> None:
        self.game, self._compiled, self._prefix = game, game.compiled, prefix
        outline = self._outline = game.compiled.outline
        self.prose, self.names = Prose(game.compiled, siblings), Names(game.compiled)
        self._palette = Palette(game.compiled)
        self._panels = Panels(game.compiled, self._palette)
        self.settings = {name: self._setting(name) for name in game.compiled.options}
        unseen = {one.span for one in game.compiled.attributes if one.out_of_sight}
        self._unexplained = {
            passage.name: passage
            for (sort, name), passage in outline.passages.items()
            if sort in ("define", "procedure", "kind") or name.startswith("turn.")
            if name not in outline.tables and passage.span not in unseen
        }
        self._explained: dict[str, Entry] = {}
        self.titles: dict[str, str] = {}
        """Of the entries, by their anchors."""
        for of, _ in game.compiled.dice.values():
            self._unexplained.pop(getattr(of, "name", ""), None)
        sides, things = list(self._sides()), list(self._things())
        self.board = list(self._board())
        each_round = {body.span for body in game.compiled.tree.round_setups}
        setups = outline.all("setup")
        self.setup = [self._entry(Sort.SETUP, one) for one in setups if one.span not in each_round]
        self.round_start = [self._entry(Sort.ROUND, s) for s in setups if s.span in each_round]
        self.phases = self._added(Sort.PHASE, "before", "turn")
        self.phases += (self._entry(Sort.PHASE, one) for one in outline.phases)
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
        for chapter in (self.setup, self.round_start, self.phases, self.round_end, self.general):
            chapter[:] = (one for one in chapter if one.paragraphs or one.terms)
        self.dice = self._dice_in_force()
        self.components = [*sides, *self._dice(), *things]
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
        option, names = self._compiled.options[name], self.names
        value = names.value(option.type, option.words)
        if option.of_words and isinstance(kind := option.type, Kind):
            others = (names.member(kind, at) for at in range(len(kind)) if (at,) != option.words)
            allowed = listing(others, "or")
        else:
            allowed = str(values.allowed(self._compiled.words.shown_type(option.type))).replace(
                "_", " "
            )
        title = listing(map(names.of, name.split(".")), "all") if "." in name else names.of(name)
        question = self._compiled.words.text(option.declared.doc)
        return Setting(title, value, question, allowed)

    def _entry(self, sort: Sort, passage: Passage, title: str = "", covered: bool = False) -> Entry:
        anchor = self.prose.anchor = f"{self._prefix}-{len(self.titles) + 1}"
        shown = self.titles[anchor] = capital(title or self.names.of(passage.name))
        reading = self.prose.read(passage, covered or sort is Sort.COMPONENT)
        entry = Entry(sort, title or passage.name, shown, anchor, reading.paragraphs)
        entry.places = reading.places
        for used in dict.fromkeys(reading.names):
            if (term := self._explained.get(used)) and sort is not Sort.COMPONENT:
                entry.see.append(term)
        waiting = reading.names[::-1]
        while waiting:
            used = waiting.pop()
            if used in self.settings and self.settings[used] not in entry.settings:
                entry.settings.append(self.settings[used])
            if declared := self._unexplained.pop(used, None):
                own = self.prose.read(declared, ("procedure", used) not in self._outline.passages)
                waiting += own.names[::-1]
                entry.places |= own.places
                if (value := declared.value) and value.constant:
                    listed = self.names.value(value.type, value.constant)
                    own.paragraphs.append(plain(listed, stress=Stress.BOLD))
                if own.paragraphs:
                    name = capital(self.names.of(used))
                    self._explained[used] = Entry(Sort.TERM, used, name, anchor, own.paragraphs)
                    entry.terms.append(self._explained[used])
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

    def _sides(self) -> Iterator[Entry]:
        """Who plays, for what, and with whom."""
        game, outline = self._compiled, self._outline
        counts, players = game.tree.player_counts, outline.passages["players", ""]
        key = "book/for-players-between" if len(counts) > 1 else "book/for-players"
        seats = [say(key, fewest=counts[0], count=counts[-1])]
        opens = (body.lines for body in (*game.tree.setups, *game.tree.round_setups))
        if counts[-1] > 1 and not players.doc:
            is_picked = any(isinstance(one, tree.PlaysNext) for one in tree.walk(tuple(opens)))
            seats.append(say("book/seat-order" if is_picked else "book/first-seat"))
        parts = [(players, say("book/players"), joined(seats))]
        parts += ((one, say("book/aim"), cards.aim_of(game)) for one in outline.all("aim"))
        for number, team in enumerate(outline.all("team")):
            title = say("book/team", name=self.names.of(team.name))
            parts.append((team, title, cards.seats_of(game, number)))
        parts += (
            (one, say("book/teams"), say("book/teams-secret")) for one in outline.all("teams")
        )
        for passage, title, fact in parts:
            entry = self._entry(Sort.COMPONENT, passage, title)
            entry.paragraphs.insert(0, plain(fact))
            yield entry

    def _things(self) -> Iterator[Entry]:
        game = self._compiled
        declared = {passage.span: passage for passage in self._outline.all("attribute")}
        lasting = [a for a in game.attributes if not a.per_turn and a.span in declared]
        for attribute in (one for one in lasting if one.out_of_sight):
            self.prose.used.update(declared[attribute.span].names)
        lasting = [one for one in lasting if not one.out_of_sight]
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
            if count.isdigit() or count in self.settings:
                many = self.settings[count].value if count in self.settings else count
                each = say("book/pieces", many=many, pieces=self.names.of(pieces.name))
            else:
                each = say("book/some-pieces", pieces=self.names.of(pieces.name))
            entry.paragraphs.insert(0, plain(each))
            yield entry
        yield from filter(None, (self._attribute(a, declared[a.span]) for a in lasting))

    def _shapes(self) -> Iterator[Entry]:
        game = self._compiled
        for kind in (kind for kind in game.tree.kinds if isinstance(kind, Placements)):
            for name, (cells, mirrored, _) in kind.shapes.items():
                assert game.board and game.board.tiling
                entry = self._entry(Sort.COMPONENT, self._outline.passages["shape", name])
                facts = [say("book/shape", count=len(cells)), say("book/shape-mirrored") * mirrored]
                entry.paragraphs.insert(0, plain(joined(facts)))
                drawn = tuple(sample(cells, game.board.tiling))
                entry.items = [Item(Form.SHAPE, Paint(entry.title, "", None, None), shapes=drawn)]
                yield entry

    def _tables(self) -> Iterator[Entry]:
        """Cards without a table get one too, if some rule is about one of them."""
        game, tested = self._compiled, {kind for kind, _ in self.prose.tests}
        able = {kind for _, kind, blocks in self._outline.abilities if any(b.card for b in blocks)}
        for kind in game.tree.kinds:
            parts = self._outline.tables.get(kind.name)
            is_used = kind.name in able or (kind in tested and cards.are_cards(game, kind))
            if parts:
                entry = self._entry(Sort.TABLE, parts[0], covered=True)
                for change in parts[1:]:
                    entry.paragraphs += self.prose.read(change, covered=True).paragraphs
            elif is_used:
                title = capital(self.names.of(kind.name))
                entry = Entry(Sort.TABLE, kind.name, title, f"{self._prefix}-of-{len(self.titles)}")
                self.titles[entry.anchor] = title
            else:
                continue
            entry.table, entry.kind = cards.card_table(game, kind), kind
            yield entry

    def _abilities(self) -> Iterator[tuple[Entry, list[Entry]]]:
        """A card's text stands in for its block's first sentence."""
        kinds = {kind.name: kind for kind in self._compiled.tree.kinds}
        for declared, kind_name, blocks in self._outline.abilities:
            ability, kind, own = self._entry(Sort.ABILITY, declared), kinds[kind_name], []
            for passage, card, which in blocks:
                if card is not None and card not in kind.index:
                    continue
                title = self.names.member(kind, kind.index[card]) if card else self._each(passage)
                entry = self._entry(Sort.ABILITY, passage, title, card in kind.sentences)
                entry.name, entry.kind = f"{passage.name} {which}", kind
                entry.card = kind.index[card] if card else None
                own += [entry] * bool(entry.paragraphs or entry.terms or card in kind.sentences)
            yield ability, own

    def _each(self, block: Passage) -> str:
        if words := self.prose.words.step(block.span):
            return str(words)
        self.prose.gaps[block.span] = warning("unworded.cards", block.span)
        return say("plain/some-cards")

    def _dice_in_force(self) -> list[str]:
        rolled = {
            site.name
            for site in self._compiled.sites
            if site.kind is SiteKind.ROLL
            and any(r.has_line_of(site.span) for r in self.prose.rolls)
        }
        return [name for name in self._compiled.dice if name in rolled]

    def _dice(self) -> Iterator[Entry]:
        """Dice that are alike share an entry."""
        faces, passages = self._compiled.dice, self._outline.passages
        alike: dict[object, list[str]] = {}
        for name in self.dice:
            body = self._compiled.looks.get(("Die", name))
            alike.setdefault((faces[name], passages["die", name].doc, body), []).append(name)
        for names in alike.values():
            title = say("book/dice", count=len(names), names=", ".join(map(self.names.of, names)))
            first = names[0]
            entry = self._entry(Sort.COMPONENT, passages["die", first], title)
            entry.items = [self._panels.die(first, at) for at in faces[first][1][:_MOST_SHOWN]]
            yield entry

    def _attribute(self, attribute: Attribute, passage: Passage) -> Entry | None:
        game, names, owner, firsts = self._compiled, self.names, attribute.owner, attribute.start
        name = names.of(attribute.name)
        title = say("book/of-each", name=name, owner=names.sort(owner)) if owner else ""
        if isinstance(owner, Pairs):
            first, second = map(names.sort, attribute.kinds)
            title = say("book/of-each-pair", name=name, first=first, second=second)
        entry = self._entry(Sort.COMPONENT, passage, title)
        changes = attribute.address is not None
        facts = list(cards.sight_of(game, attribute))
        on_board = owner is not None and owner is game.fields
        bare = not (entry.paragraphs or facts or on_board)
        if pieces := pieces_of(game, self._palette, attribute):
            facts = [cards.stack_facts(attribute, pieces)]
        elif isinstance(attribute.type, PileOf):
            facts += cards.pile_facts(game, attribute, attribute.type)
        elif (
            changes
            and len(set(firsts)) == 1
            and (bare or attribute.has_start or firsts[0] != blank(attribute.type))
        ):
            held = len(members(attribute.type, firsts[0]))
            whole = held == len(getattr(core(attribute.type), "members", ())) > 2
            key = "book/begins-full" if whole else "book/begins" if held else "book/begins-empty"
            facts.append(say(key, value=names.value(attribute.type, firsts[0])))
        elif changes and len(set(firsts)) > 1 and owner is game.players:
            each = [names.value(attribute.type, words) for words in firsts]
            facts.append(say("book/begins-by-seat", values=each))
        facts += [say("book/anew")] * attribute.per_round
        entry.paragraphs += [plain(joined(facts))] * bool(facts)
        return entry if entry.paragraphs or (changes and not on_board) else None

    def _board(self) -> Iterator[Entry]:
        if parts := self._outline.board:
            entry = self._entry(Sort.BOARD, parts[0], say("page/board"), covered=True)
            for change in parts[1:]:
                entry.paragraphs += self.prose.read(change, covered=True).paragraphs
            entry.paragraphs += map(plain, cards.tile_facts(self._compiled))
            entry.places |= {part.span for part in parts}
            yield entry

    def _events(self) -> Iterator[Entry]:
        game = self._compiled
        for event in self._outline.all("event"):
            placed = game.events[event.name]
            if placed or any(isinstance(line, tree.Watch) for line in event.lines or ()):
                entry = self._entry(Sort.EVENT, event)
                fields = []
                for field, (arguments, _) in placed.items():
                    assert game.fields
                    name = self.names.member(game.fields, game.fields.index[field])
                    fields.append(cards.showing(self.names, name, arguments))
                where = say("book/on-fields", count=len(fields), fields=", ".join(fields))
                entry.paragraphs += [plain(where, Style.NOTE)] * bool(fields)
                yield entry

    def mark_against(self, base: "Chapters") -> None:
        """Notes what is new, changed or gone."""
        theirs = {(entry.sort, entry.name): entry for entry in base.entries}
        known = {*base.settings.values(), *(one.text for e in base.entries for one in e.said())}
        places = {place for entry in base.entries for place in entry.places}
        still_said = {one.text for entry in self.entries for one in entry.said()}
        for entry in self.entries:
            old = theirs.pop((entry.sort, entry.name), None)
            if old is None:
                entry.mark = Difference.NEW
                continue
            entry.fresh.update(one for one in entry.said() if one.text not in known)
            entry.fresh.update(set(entry.settings) - known)
            if old.table and entry.table:
                entry.fresh.update(set(entry.table.rows) - set(old.table.rows))
            lost = (one for one in old.said() if one.text not in still_said)
            entry.dropped = with_leads(old.said(), {p for p in lost if p.style is not Style.NOTE})
            if (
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
