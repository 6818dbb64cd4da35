"""Scenes of one game for one seat. Nothing gets in here that the seat has not observed."""

from ruleplay.diagnostics.languages import language
from ruleplay.model import piles
from ruleplay.model.attributes import Sight, Words
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import PileOf
from ruleplay.model.values import members
from ruleplay.render.palette import Palette
from ruleplay.render.table.beside import Beside
from ruleplay.render.table.board import BoardScene, is_drawn_on_board
from ruleplay.render.table.dice import Tray
from ruleplay.render.table.lays import Lays
from ruleplay.render.table.sources import Sources
from ruleplay.render.table.story import Story, begins_passage
from ruleplay.render.table.things import Json
from ruleplay.runtime import history
from ruleplay.runtime.audiences import ONLOOKER
from ruleplay.runtime.effects import EffectKind, effects_of
from ruleplay.runtime.history import UNSEEN, Moment, Slot
from ruleplay.runtime.observation import changes, observe
from ruleplay.runtime.play import Play
from ruleplay.runtime.view import Standing


class Stage:
    """`seat` may be `ONLOOKER`, or None for every secret. A scene costs what has happened since
    the one before; after an undo, or in another language, the game is gone through again. Unless
    `told`, scenes have no narration."""

    def __init__(self, game: Compiled, seat: int | None, told: bool = True) -> None:
        self.game, self.seat, self.sources = game, seat, Sources(game)
        self._is_told = told
        self._on_board = {one for one in game.attributes if is_drawn_on_board(game, one)}
        self._face_down = [
            (pile, index)
            for pile in game.attributes
            if isinstance(pile.type, PileOf) and pile.sight in (Sight.NOBODY, Sight.TOP)
            for index in range(pile.count if seat is not None else 0)
        ]
        self._begin()

    def _begin(self) -> None:
        game, self.palette = self.game, Palette(self.game)
        self.beside = Beside(game, self.palette, self.sources)
        self.board = BoardScene(game, self.palette) if game.board else None
        self.tray, self.story, self._lays = Tray(game), Story(game, self.seat), Lays(game)
        self._language, self._standing = language(), Standing(game, self.seat)
        self._last: Moment | None = None
        self._scene: Json = None
        self._turned_up: set[Slot] = set()
        self._turned_up_in = 0
        self._revealed: dict[Slot, Words] = {}
        self._before_passage = self._before_move = self._standing.copy()
        self._ways: dict[Slot, list[int]] = {}

    def scene(self, play: Play) -> Json:
        """How a game stands. Later scenes share parts with it, so it must not be changed."""
        fork = history.last_shared(self._last, play.last)
        if fork is not self._last or self._language != language():
            self._begin()
        if play.last is not self._last:
            moments, self._last = history.since(self._last, play.last), play.last
            for moment in moments:
                self._advance(moment)
            self._scene = self._drawn(play)
        return self._scene

    def _advance(self, moment: Moment) -> None:
        standing, seen = self._standing, observe(self.game, moment, self.seat)
        if self.board and begins_passage(moment):
            self._before_passage = self._as_it_lies()
        changed = standing.advance(moment)
        self._revealed = ({} if moment.site else self._revealed) | {
            slot: words for slot, words, is_reveal in changes(self.game, seen) if is_reveal
        }
        self.tray.advance(seen, standing)
        if self._is_told:
            self.story.advance(moment)
        self._lays.advance(seen, standing, bool(seen.site and seen.site.kind is SiteKind.DECISION))
        moves = seen.position.turns and any(slot[0] in self._on_board for slot in changed)
        if not seen.position.turns:
            self._before_move = self._as_it_lies() if self.board else standing
        elif moves and self._before_move is not self._before_passage:
            self._before_move, self._ways = self._before_passage, {}
        for effect in effects_of(self.game, seen):
            if not (held := effect.note.attribute):
                continue
            slot = held, effect.owner
            if effect.kind is EffectKind.REVEAL and effect.is_of_cards:
                if self._turned_up_in != seen.position.turns:
                    self._turned_up, self._turned_up_in = set(), seen.position.turns
                self._turned_up.add(slot)
            elif moves and effect.kind is EffectKind.CHANGE and held.is_piece:
                way = self._ways.setdefault(slot, members(held.type, effect.old))
                way += [*effect.via, *members(held.type, effect.new)]

    def _as_it_lies(self) -> Standing:
        """Remembering face-down cards is left to the players, but for those last turned up.
        A secret that was revealed stays in view until the next input."""
        standing = self._standing.copy()
        for slot, shown in self._revealed.items():
            standing.values[slot] = standing.values[slot] or shown
        for slot in self._face_down:
            of, words = slot[0].type, standing.values[slot]
            if words and words[0] and slot not in self._turned_up and isinstance(of, PileOf):
                cards, top = piles.cells(of, words), int(slot[0].sight is Sight.TOP)
                kept = [UNSEEN if at >= top or c is None else c for at, c in enumerate(cards)]
                standing.values[slot] = piles.pack(of, kept)
        return standing

    def _remembered(self, play: Play) -> set[Slot]:
        """The hands of which the seat may know cards, though it does not see them."""
        just_shown = self._turned_up if self._turned_up_in == play.turns else set()
        return {
            slot
            for slot in self._standing.values
            if slot[0].sight is Sight.OWNER and slot[0].seats and self.seat is not None
            if slot[0].seats[slot[1]] != self.seat and slot not in just_shown
        }

    def _drawn(self, play: Play) -> Json:
        standing, site = self._as_it_lies(), play.site
        return {
            "title": play.game.title,
            "seat": None if self.seat == ONLOOKER else self.seat,
            "turn": play.turns,
            "active": standing.active,
            "waiting": play.subject if site and site.kind is SiteKind.DECISION else None,
            "board": self.board and self.board.scene(standing, self._before_move, self._ways),
            "panels": self.beside.panels(standing, self._lays, self._remembered(play)),
            "dice": self.beside.dice(self.tray),
            "told": self.story.latest(),
            "result": self._result(play),
        }

    def _result(self, play: Play) -> Json:
        if not (result := play.result):
            return None
        ending = self.story.narrator.ending(play)
        return {
            "text": ending.text,
            "rule": ending.rule,
            "winners": [*result.winners],
            "scores": result.scores and [*result.scores],
        }
