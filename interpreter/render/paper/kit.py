"""Puts the kit of a prototype together."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.diagnostics.record import Diagnostic, as_warning, diagnostic
from ruleplay.diagnostics.words import say
from ruleplay.model.attributes import Attribute
from ruleplay.model.types import core
from ruleplay.render.book.aid import player_aid
from ruleplay.render.palette import Palette
from ruleplay.render.paper import changes
from ruleplay.render.paper.boards import Board
from ruleplay.render.paper.book import BlockData
from ruleplay.render.paper.changes import Change, Listed
from ruleplay.render.paper.decks import Card, Deck, Decks
from ruleplay.render.paper.names import name_of
from ruleplay.render.paper.score_sheet import kept_in_mind, score_rows
from ruleplay.render.paper.tokens import Tokens
from ruleplay.render.paper.trials import Trials
from ruleplay.render.paper.typesetter import Printed, Typesetter, typesetter
from ruleplay.render.tiles import tiles_of
from ruleplay.render.wording import house_rule_titles, option_text
from ruleplay.runtime.game import Game

_CARD, _TILE = 63 + 88j, 45 + 45j
_MOST_CHARACTERS = 3000
"""More than any card holds, so that no more need be measured."""
_WORDS = (
    *("contents", "what", "pages", "sides", "one-side", "both-sides", "how", "scale", "duplex"),
    *("ruler", "in-full", "fronts", "backs", "glue", "score-sheet", "name"),
)


class Update(NamedTuple):
    """Nothing is `printed` if no card need be."""

    printed: Printed | None
    lines: list[str]
    """Which cards to put in and to take out."""


class Line(NamedTuple):
    """In the list of contents. `section` is a label of kit.typ."""

    section: str
    text: str


def print_kit(game: Game, paper: str) -> Printed:
    """All that it takes to play."""
    with typesetter(paper) as setter:
        kit = _Kit(game, setter)
        kit.add_cards(kit.decks.all)
        kit.add_the_rest()
        return kit.print()


def cards_of(game: Game) -> list[Listed]:
    """What its kit would list."""
    with typesetter("a4") as setter:
        return _Kit(game, setter).listed()


def print_update(game: Game, paper: str, old: list[Listed]) -> Update:
    """Only the cards that an older box lacks, with the backs that the others have."""
    with typesetter(paper) as setter:
        kit = _Kit(game, setter)
        kit.backs |= {card.deck: card.back for card in old}
        new = kit.listed()
        lists = {
            say("paper/take-out"): _said(changes.surplus(old, new, "gone", "outdated", "fewer")),
            say("paper/put-in"): _said(changes.surplus(new, old, "new", "changed", "more")),
        }
        lists = {heading: lines for heading, lines in lists.items() if lines}
        told = [f"{head}\n" + "\n".join(f"  {x}" for x in lines) for head, lines in lists.items()]
        decks = changes.still_to_print(kit.decks.all, old)
        if not decks:
            return Update(None, told)
        kit.add_cards(decks)
        kit.data["lists"] = list(lists.items())
        return Update(kit.print(), told)


def _said(found: list[Change]) -> list[str]:
    return [say(f"paper/{one.why}", count=one.copies, title=one.title) for one in found]


class _Kit:
    """Gathers the data for kit.typ."""

    def __init__(self, game: Game, setter: Typesetter) -> None:
        self._game, self._setter, self._trials = game, setter, Trials(game)
        self.decks = Decks(game.compiled, self._trials, setter)
        # A house rule's title must not tell its cards from the others.
        titles = (file.title for file in game.compiled.tree.files if file.title is not None)
        title = game.compiled.words.text(next(titles))
        several = sum(not deck.has_tiles for deck in self.decks.all) > 1
        self.backs = {deck.name: [title, *[deck.title] * several] for deck in self.decks.all}
        self._contents: list[Line] = []
        self._notes: list[str] = []
        self._warnings: list[Diagnostic] = []
        self.data: dict[str, object] = {"title": title, "edition": list(self._edition())}

    def _edition(self) -> Iterator[str]:
        game = self._game
        yield say("paper/for-players", count=len(game.players))
        if game.variant and len(game.compiled.tree.variants) > 1:
            yield say("paper/variant", name=name_of(game.compiled, game.variant))
        yield from map(game.compiled.words.text, house_rule_titles(game.compiled.tree))
        for name, option in game.compiled.options.items():
            if option.words != option.default:
                yield f"{name} = {option_text(option)}"

    def listed(self) -> list[Listed]:
        return [
            Listed(
                deck.name,
                card.name,
                card.face.title,
                card.copies,
                changes.front_of(card.face),
                self.backs[deck.name],
            )
            for deck in self.decks.all
            for card in deck.cards
        ]

    def add_cards(self, decks: list[Deck]) -> None:
        cards = [(deck, card) for deck in decks for card in deck.cards if card.copies]
        faces = [card.face._replace(text=card.face.text[:_MOST_CHARACTERS]) for _, card in cards]
        fits = self._setter.measure("fit", faces) if faces else []
        runs = []
        for section, size, are_tiles in (("cards", _CARD, False), ("tiles", _TILE, True)):
            own = [
                {"face": face, "fit": fit, "copies": card.copies, "back": self.backs[deck.name]}
                for (deck, card), face, fit in zip(cards, faces, fits, strict=True)
                if bool(face.tile) is are_tiles
            ]
            runs += [{"section": section, "size": size, "cards": own}] * bool(own)
            for deck in (deck for deck in decks if deck.has_tiles is are_tiles and deck.size):
                key = f"paper/{section}{'-of' * (len(self.backs[deck.name]) > 1)}"
                self._contents.append(Line(section, say(key, count=deck.size, deck=deck.title)))
        cut = [card for (_, card), fit in zip(cards, fits, strict=True) if fit["kept"] is not None]
        self._warnings += map(_too_long, cut)
        self.data |= {"runs": runs, "in-full": [card.face for card in cut]}
        if unused := [card.face.title for deck in decks for card in deck.cards if not card.copies]:
            self._notes.append(say("paper/unused", count=len(unused), titles=unused))

    def add_the_rest(self) -> None:
        game, setter, palette = self._game.compiled, self._setter, Palette(self._game.compiled)
        holders = [one for some in self.decks.holders.values() for one in some]
        board = None
        if game.board and not tiles_of(game):
            board = Board(game, palette, self._trials, holders, setter.paper)
            self.data["board"] = board.spread(setter)
            self._add_board(board)
        sizes = self._hand_sizes()
        tokens = Tokens(game, self._trials, board, holders + sizes, setter)
        self._contents += (Line(str(at), one.heading) for at, one in enumerate(tokens.batches))
        self._contents.append(Line("score", say("paper/score-sheet")))
        self._contents.insert(0, Line("aid", say("paper/aid")))
        attributes = [one for one in kept_in_mind(game, self.decks.holders) if one not in sizes]
        needs = [*tokens.needs, say("paper/need-tools")]
        needs += [say("paper/need-slips")] * any(one.secret for one in attributes)
        needs += [say("paper/need-screen")] * bool(game.board and game.board.for_each_player)
        needs += [say("paper/need-sleeves")] * any(not deck.has_tiles for deck in self.decks.all)
        self.data |= {
            "aid": BlockData(setter).of(player_aid(self._game)),
            "batches": tokens.batches,
            "lists": [(say("paper/needs"), needs)],
            "score": score_rows(game, attributes),
            "seats": [(paint.sign, paint.colour, paint.ink) for paint in palette.players],
        }

    def _hand_sizes(self) -> list[Attribute]:
        """They need no counters: at a real table, everybody sees how many cards a hand has."""
        every = self._game.compiled.attributes
        hands = [one for one in every if one.secret and core(one.type) in self.decks.holders]
        return [one for one in every if any(self._trials.only_counts(one, hand) for hand in hands)]

    def _add_board(self, board: Board) -> None:
        text = say(
            "paper/board",
            count=len(board.drawing.frames),
            width=round(board.size.real / 10),
            height=round(board.size.imag / 10),
        )
        self._contents.append(Line("board", say("paper/plan") if board.is_plan else text))
        if board.columns * board.rows > 1:
            self._notes.append(say("paper/assemble", columns=board.columns, rows=board.rows))

    def print(self) -> Printed:
        listed = self._setter.file(json.dumps(self.listed()).encode(), ".json")
        data = self.data | {
            "contents": self._contents,
            "notes": self._notes,
            "words": {word: say(f"paper/{word}") for word in _WORDS},
            "attached": (changes.ATTACHED, listed),
        }
        pdf, warnings = self._setter.print("kit", data, self._game.stack)
        return Printed(pdf, self._warnings + warnings)


def _too_long(card: Card) -> Diagnostic:
    which = "tile" if card.face.tile else "text"
    return as_warning(diagnostic(f"unprintable.{which}", card.row, title=card.face.title[:80]))
