"""All the tables of a folder. Each is a trace in `playtests/`, and is read when it is asked for."""

import hmac
import re
import secrets
from base64 import urlsafe_b64encode
from collections import deque
from collections.abc import Hashable, Sequence
from pathlib import Path
from threading import Lock
from weakref import WeakValueDictionary

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.languages import LOCALES
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play
from ruleplay.sources.layers import Stack
from ruleplay.sources.loader import SUFFIX
from ruleplay.studio.folder import Folder
from ruleplay.studio.tables.bots import check_seats
from ruleplay.studio.tables.logbook import Logbook
from ruleplay.studio.tables.seating import HUMAN
from ruleplay.studio.tables.table import Table
from ruleplay.syntax import tree as syntax

PLAYTESTS = "playtests"
_SEAT_KEY = re.compile(r"(.+)\.(\d{1,2})\.([\w-]+)\.([\w-]+)")


def new_seed() -> int:
    """Too many to try out against the cards that one has seen."""
    return secrets.randbits(63)


class Tables:
    """Bots take `pause` seconds over a move, so that people can follow."""

    def __init__(self, folder: Folder, secret: str, pause: float) -> None:
        self._folder, self._secret, self._pause = folder, secret, pause
        self._open = WeakValueDictionary[str, Table]()
        """One that anybody still holds is never read a second time."""
        self._latest = deque[Table](maxlen=limits.IDLE_TABLES)
        self._opening: dict[str, Lock] = {}
        self._games = WeakValueDictionary[Hashable, Game]()

    def game(
        self, stack: Stack, setup: Setup, lines: syntax.Nodes = (), marks: bool = False
    ) -> Game:
        """Tables with the same rules and players share one, and what its bots have learned."""
        translations = (layer.translation(code) for layer in stack for code in LOCALES)
        texts = [(layer.source.name, layer.texts) for layer in stack]
        settings = {name: value for name, (value, _) in setup.settings.items()}
        chosen = (setup.variant, setup.players, setup.seat_word, settings, marks)
        key = repr((texts, [one and one.text for one in translations], chosen)), lines
        return self._games.get(key) or self._games.setdefault(key, Game(stack, setup, lines, marks))

    def open(self, play: Play, seats: Sequence[str] | None = None, seed: int | None = None) -> str:
        """A new table that goes on from a play, with new luck. Gives its id."""
        play = play.copy()
        play.bots = tuple(seats or play.bots or [HUMAN] * len(play.game.players))
        play.seed, play.index = new_seed() if seed is None else seed, 0
        check_seats(play.game, play.bots)
        stem = re.sub(r"\W+", "-", Path(play.game.stack[-1].source.name).stem).strip("-")
        file = self._folder.create(f"{PLAYTESTS}/{stem or 'game'}", ".trace", "")
        name = Path(file).stem
        self._keep(Table(name, Logbook(self._folder, file), play, self._pause))
        return name

    def get(self, name: str) -> Table:
        """By its id."""
        with self._opening.setdefault(name, Lock()):
            return self._open.get(name) or self._keep(Table(name, *self._read(name), self._pause))

    def reopen(self, name: str) -> None:
        """Goes on from what its file holds."""
        self.get(name).take_up(*self._read(name))

    def seat_keys(self, name: str) -> dict[int, str]:
        """Each opens a person's seat in this game, not in a later one with the same file name."""
        play = self.get(name).play
        people = [seat for seat, who in enumerate(play.bots or ()) if who == HUMAN]
        claims = {seat: f"{name}.{seat}.{self._signed(str(play.seed))[:6]}" for seat in people}
        return {seat: f"{claim}.{self._signed(claim)}" for seat, claim in claims.items()}

    def seat_of(self, key: str) -> tuple[str, int] | None:
        """The table and the seat that a key opens. No file is read for a false one."""
        found = _SEAT_KEY.fullmatch(key)
        claim, _, signature = key.rpartition(".")
        if not found or not hmac.compare_digest(signature.encode(), self._signed(claim).encode()):
            return None
        name, seat = found[1], int(found[2])
        try:
            return (name, seat) if self.seat_keys(name).get(seat) == key else None
        except RuleplayError:
            raise error("bad-request.studio-stopped", None) from None

    def _signed(self, text: str) -> str:
        digest = hmac.digest(self._secret.encode(), text.encode(errors="replace"), "sha256")
        return urlsafe_b64encode(digest[:15]).decode()

    def _read(self, name: str) -> tuple[Logbook, Play]:
        file = f"{PLAYTESTS}/{name}.trace"
        if "/" in name or not self._folder.path(file).exists():
            raise error("bad-request.studio-table", None, file=file)
        return Logbook.opened(self._folder, file, self._carried_game)

    def _carried_game(self, stack: Stack, setup: Setup, lines: syntax.Nodes, marks: bool) -> Game:
        """A trace has no translations. They lie beside the files that its rules came from."""
        own = {Path(name).name: self._folder.path(name) for name in self._folder.names(SUFFIX)}
        layers = (
            one._replace(stands_for=own.get(one.source.name, one.stands_for)) for one in stack
        )
        return self.game(tuple(layers), setup, lines, marks)

    def _keep(self, table: Table) -> Table:
        self._open[table.id] = table
        self._latest.append(table)
        return table
