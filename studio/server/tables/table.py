"""One game in progress. Nothing is shown or confirmed before it is saved."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from threading import RLock, Thread, main_thread

from ruleplay.analysis.bots.bot import restarted
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.languages import language, speaking
from ruleplay.diagnostics.record import Diagnostic, diagnostic, error
from ruleplay.diagnostics.words import say
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.model.inputs import SiteKind
from ruleplay.render.table.choosing import choose, hinted
from ruleplay.render.table.stage import Stage
from ruleplay.runtime import history
from ruleplay.runtime.audiences import ONLOOKER
from ruleplay.runtime.play import GameFault, Play
from ruleplay.studio.hub import Json, Visitor, explained
from ruleplay.studio.tables.bots import Bots, check_seats
from ruleplay.studio.tables.logbook import Logbook
from ruleplay.studio.tables.screens import Screen
from ruleplay.studio.tables.seating import (
    HUMAN,
    Seating,
    begin_turn,
    goes_turn_by_turn,
    waits_for_a_turn,
)
from ruleplay.traces.playtest_notes import Remark


class Table:
    """Any thread may use it. Whatever goes wrong with its rules, bots or file stops it alone."""

    def __init__(self, name: str, book: Logbook, play: Play, pause: float) -> None:
        self.id, self._pause = name, pause
        self._lock = RLock()
        self._screens: dict[Visitor, Screen] = {}
        self._is_driven = False
        self._trouble: Diagnostic | None = None
        self._next_keys: dict[int, str] = {}
        self.take_up(book, play)
        self._bots.warm_up()

    @property
    def play(self) -> Play:
        """A copy."""
        return self._play.copy()

    def standing_still(self) -> AbstractContextManager[object]:
        """Nobody moves in this block."""
        return self._lock

    def take_up(self, book: Logbook, play: Play) -> None:
        """Goes on from what is saved."""
        with self._lock:
            self._book = book
            self._seat(play)
            with self._stopping_on_trouble():
                self._advance(self.play)

    def go_on_from(self, play: Play) -> None:
        """Under other rules. If that loses any move, a copy of the old trace is kept."""
        with self._lock:
            old, play = self._play, play.copy()
            if len(play.game.players) == len(old.game.players):
                play.bots = old.bots
            play.seed, play.index, play.real_dice = old.seed, old.index, old.real_dice
            play = _ready(play, old.turns)
            before, after = self._book.moments, history.moments(play.last)
            pairs = enumerate(zip(before, after, strict=False))
            kept = next((n for n, two in pairs if _gist(two[0]) != _gist(two[1])), len(after))
            if any(moment.site and moment.position.turns for moment in before[kept:]):
                self._book.keep_a_copy()
            self._book.revise(play, min(kept, len(before)))
            self.take_up(self._book, play)

    def watch(self, visitor: Visitor, seat: int | None) -> None:
        """Sends the table now, and then each change."""
        with self._lock:
            self._screens[visitor] = Screen(visitor, seat)
            self._show()

    def unwatch(self, visitor: Visitor) -> None:
        """The opposite."""
        with self._lock:
            if self._screens.pop(visitor, None):
                self._show()

    def unveil(self, visitor: Visitor, at: str) -> None:
        """At a shared screen, the person who is asked has made the others look away."""
        with self._lock:
            self._screen(visitor, at).unveiled = self._asked
            self._show()

    def touch(self, visitor: Visitor, at: str, picks: Sequence[str]) -> Json:
        """The next question of a move, or None once it is made."""
        with self._lock:
            stage, play = self._stage(self._mover(visitor, at)), self.play
            try:
                answer = choose(stage, play, picks, play.real_dice)
                if answer.option is not None:
                    play.answer(answer.option)
                elif waits_for_a_turn(play):
                    begin_turn(play)
                else:
                    return answer.prompt
            except GameFault as fault:
                self._trouble = fault.diagnostics[0]
                self._show()
            else:
                with self._stopping_on_trouble():
                    self._advance(play, self._since and time.monotonic() - self._since)
            if self._at == at:
                raise error("bad-request.studio-stopped", None)
            return None

    def hint(self, visitor: Visitor, at: str) -> Json:
        """The question, with a bot's choice marked."""
        with self._lock:
            self._mover(visitor, at)
            play, bots = self.play, self._bots
        if not play.site or play.site.kind is not SiteKind.DECISION:
            raise error("bad-request.no-decision", None)
        option = bots.advice(play)
        with self._lock:
            return hinted(self._stage(self._mover(visitor, at)), play, option)

    def undo(self, visitor: Visitor, at: str) -> None:
        """Where that is fair."""
        with self._lock:
            moment = self._undone(self._screen(visitor, at))
            if not moment or not moment.previous:
                raise error("bad-request.undo", None)
            play = self._play.at(moment.previous)
            with self._stopping_on_trouble():
                self._book.revise(play, len(history.moments(play.last)))
                self._trouble = None
                self._advance(play)

    def invite_to_next(self, keys: dict[int, str]) -> None:
        """Each seat is offered its key to another table."""
        with self._lock:
            self._next_keys = keys
            self._show()

    def remark(self, visitor: Visitor, move: int, text: str) -> None:
        """Pinned to a move."""
        text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
        with self._lock:
            screen, book = self._screen(visitor), self._book
            seat = self._viewer(screen)
            remark = Remark(None if seat == ONLOOKER else seat, text)
            own = sum(other.seat == remark.seat for _, other in book.remarks)
            if not 0 < len(text) <= limits.REMARK or own >= limits.REMARKS:
                most = {"characters": limits.REMARK, "remarks": limits.REMARKS}
                raise error("limit.studio-remark", None, "", **most)
            with self._stopping_on_trouble():
                book.pin(self._play, move, remark)
                return
            raise error("bad-request.studio-stopped", None)

    @property
    def _at(self) -> str:
        """Names the position. A move carries it, so that none is played twice or too late."""
        return f"{self._book.stamp.revision}.{len(self._book.moments)}"

    def _seat(self, play: Play) -> None:
        self._play = _ready(play, play.turns)
        self._seating, self._bots = Seating(self._play), Bots(self._play)
        self._stages: dict[tuple[int | None, str], Stage] = {}
        self._trouble = None
        self._asked: int | None = None
        self._since: float | None = None

    def _screen(self, visitor: Visitor, at: str | None = None) -> Screen:
        if visitor not in self._screens or at not in (None, self._at):
            raise error("bad-request.studio-late", None)
        return self._screens[visitor]

    def _viewer(self, screen: Screen) -> int:
        people = self._seating.people
        if screen.seat is not None:
            return screen.seat
        if len(people) == 1:
            return people[0]
        return ONLOOKER if screen.unveiled is None else screen.unveiled

    def _may_move(self, screen: Screen) -> bool:
        if self._asked is None or self._trouble:
            return False
        site = self._play.site
        is_open = not (self._seating.has_secrets and site and site.kind is SiteKind.DECISION)
        return self._viewer(screen) == self._asked or (screen.seat is None and is_open)

    def _mover(self, visitor: Visitor, at: str) -> int:
        if not self._may_move(self._screen(visitor, at)) or self._asked is None:
            raise error("bad-request.studio-not-asked", None)
        site = self._play.site
        is_decision = site and site.kind is SiteKind.DECISION
        return self._asked if is_decision else self._viewer(self._screens[visitor])

    def _undone(self, screen: Screen) -> history.Moment | None:
        seats = self._seating.people if screen.seat is None else [screen.seat]
        return self._seating.undone(self._play, seats) if self._seating.people else None

    def _stage(self, seat: int) -> Stage:
        """Without secrets, one drawing serves all seats."""
        own = seat if self._seating.has_secrets else None
        if (key := (own, language())) not in self._stages:
            self._stages[key] = Stage(self._play.game.compiled, own)
        return self._stages[key]

    def _advance(self, play: Play, seconds: float | None = None) -> None:
        """Makes the inputs that wait for nobody, and saves, even if the rules then break down."""
        seating, start, asked = self._seating, play.last, None
        due = time.thread_time() + limits.UNASKED_SECONDS
        try:
            for made in count():
                asked = seating.asked(play)
                if not play.site or asked is not None or seating.is_a_bots_move(play):
                    break
                if made == limits.UNASKED_INPUTS or time.thread_time() > due:
                    play.last = start
                    raise error("limit.studio-loop", None, limit=made)
                play.step()
            if not (play.site or play.result or waits_for_a_turn(play)):
                raise error("limit.studio-turns", None, limit=play.max_turns)
        finally:
            if play.last is not next(reversed(self._book.moments), None):
                self._book.save(play, seconds)
            self._play, self._asked, self._since = play, asked, None

    @contextmanager
    def _stopping_on_trouble(self) -> Iterator[None]:
        try:
            yield
        except Exception as problem:
            self._trouble = explained(problem)[0]
        self._show()

    def _show(self) -> None:
        if self._since is None and any(map(self._is_at_hand, self._screens.values())):
            self._since = time.monotonic()
        for screen in self._screens.values():
            if self._asked not in (None, screen.unveiled):
                screen.unveiled = None
            with speaking(screen.visitor.language):
                try:
                    screen.show(self.id, self._state(screen))
                except Exception as problem:
                    self._trouble = explained(problem)[0]
                    screen.show(self.id, {"at": self._at, "trouble": self._trouble_for(screen)})
        if not self._is_driven and self._waits_for_a_bot():
            self._is_driven = True
            Thread(target=self._drive, daemon=False).start()

    def _is_at_hand(self, screen: Screen) -> bool:
        return screen.seat in (None, self._asked)

    def _state(self, screen: Screen) -> dict[str, Json]:
        play, viewer, at_desk = self._play, self._viewer(screen), screen.seat is None
        may_move = self._may_move(screen)
        mover = self._stage(self._mover(screen.visitor, self._at)) if may_move else None
        seat = None if viewer == ONLOOKER else viewer
        reads_all = at_desk and (not self._seating.has_secrets or not play.site)
        state = {
            "at": self._at,
            "title": play.game.title,
            "players": [*play.game.players],
            "seat": seat,
            "scene": self._stage(viewer).scene(play) | {"seat": seat},
            "prompt": mover and _prompt(mover, play),
            "curtain": self._asked if at_desk and not may_move and not self._trouble else None,
            "hint": bool(may_move and play.site and play.site.kind is SiteKind.DECISION),
            "undo": self._undone(screen) is not None,
            "move": self._book.moves,
            "remarks": [
                {"move": move, **remark._asdict()}
                for move, remark in self._book.remarks
                if reads_all or remark.seat == viewer or (at_desk and remark.seat is None)
            ],
            "trouble": self._trouble_for(screen),
        }
        if at_desk:
            phones = (other.seat for other in self._screens.values() if other.seat is not None)
            state |= {"phones": sorted(phones), "file": self._book.name}
        elif viewer in self._next_keys:
            state["next"] = self._next_keys[viewer]
        return state

    def _trouble_for(self, screen: Screen) -> str | None:
        """The cause may quote a secret."""
        if self._trouble and screen.seat is not None:
            return diagnostic("bad-request.studio-stopped", None).message
        return str(self._trouble) if self._trouble else None

    def _waits_for_a_bot(self) -> bool:
        goes_on = self._play.site or waits_for_a_turn(self._play)
        waits = goes_on and self._asked is None and not self._trouble
        return bool(waits and self._screens and main_thread().is_alive())

    def _drive(self) -> None:
        while True:
            with self._lock:
                self._is_driven = self._waits_for_a_bot()
                if not self._is_driven:
                    return
                before, play, bots, trouble = self._play, self.play, self._bots, None
            due = time.monotonic() + self._pause
            try:
                if play.site:
                    play.answer(bots.option(play))
                else:
                    begin_turn(play)
            except Exception as problem:
                trouble = problem
            time.sleep(max(0, due - time.monotonic()))
            with self._lock, self._stopping_on_trouble():
                if self._play is before:
                    if trouble:
                        raise trouble
                    self._advance(play)


def _prompt(stage: Stage, play: Play) -> Json:
    if not waits_for_a_turn(play):
        return choose(stage, play, (), play.real_dice).prompt
    button = {"thing": "turn", "label": say("serving/next-turn"), "primary": True}
    words = {"title": "", "sentence": "", "how": say("serving/nothing-to-choose")}
    return words | {"seat": play.subject, "picks": [], "marks": [], "buttons": [button]}


def _ready(play: Play, turns_shown: int) -> Play:
    is_held = goes_turn_by_turn(play.game.compiled)
    limit = min(play.turns, turns_shown) if is_held else play.turns + DEFAULT_MAX_TURNS
    play = restarted(play, play.seed, play.index, limit)
    if not play.bots or len(play.bots) != len(play.game.players):
        play.bots = (HUMAN,) * len(play.game.players)
    check_seats(play.game, play.bots)
    return play


def _gist(moment: history.Moment) -> object:
    site = moment.site
    return moment.kind, moment.subject, site and (site.name, site.text(moment.option))
