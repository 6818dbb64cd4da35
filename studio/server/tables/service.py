"""The messages about tables. A seat's key opens that seat's screen, and nothing else."""

from urllib.parse import urlencode
from weakref import WeakKeyDictionary

from ruleplay.diagnostics.record import error
from ruleplay.model.setup import Setup
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Hub, Json, Role, Visitor
from ruleplay.studio.in_force import in_force
from ruleplay.studio.tables.offers import choices_for, saved_tables
from ruleplay.studio.tables.seating import HUMAN
from ruleplay.studio.tables.table import Table
from ruleplay.studio.tables.tables import Tables


class TableService:
    """Phones reach the studio at `shared_at`, if they may."""

    def __init__(self, hub: Hub, folder: Folder, tables: Tables, shared_at: str | None) -> None:
        self._folder, self._tables, self._shared_at = folder, tables, shared_at
        self._seats = WeakKeyDictionary[Visitor, tuple[str, int]]()
        self._watched: dict[Visitor, set[Table]] = {}
        hub.offer("tables/offer", self._offer)
        hub.offer("tables/new", self._new)
        hub.offer("tables/list", lambda _visitor: [*saved_tables(folder)])
        hub.offer("table/links", self._links)
        hub.offer("table/again", self._again)
        hub.offer("table/retry", self._retry)
        hub.offer("table/unveil", self._unveil)
        hub.offer("table/watch", self._watch, Role.SEAT)
        hub.offer("table/unwatch", self._unwatch, Role.SEAT)
        hub.offer("table/touch", self._touch, Role.SEAT)
        hub.offer("table/hint", self._hint, Role.SEAT)
        hub.offer("table/undo", self._undo, Role.SEAT)
        hub.offer("table/remark", self._remark, Role.SEAT)

    def admit(self, visitor: Visitor, key: str) -> str:
        """Gives the id of the table at which a key has a seat."""
        if not (place := self._tables.seat_of(key)):
            raise error("bad-request.studio-key", None)
        self._seats[visitor] = place
        return place[0]

    def _table(self, visitor: Visitor, name: str) -> Table:
        if visitor.role is not Role.DESK and self._seats[visitor][0] != name:
            raise error("bad-request.studio-key", None)
        return self._tables.get(name)

    def _offer(
        self,
        _visitor: Visitor,
        game: str,
        variant: str | None = None,
        house_rules: list[str] | None = None,
        players: int | None = None,
    ) -> Json:
        stack, base = self._folder.stack(game, house_rules or ()), self._folder.stack(game)
        return choices_for(self._folder, stack, base, Setup(variant, players))

    def _new(
        self,
        _visitor: Visitor,
        game: str,
        variant: str | None = None,
        house_rules: list[str] | None = None,
        options: dict[str, str] | None = None,
        players: list[str] | int | None = None,
        seats: list[str] | None = None,
        real_dice: bool = False,
    ) -> Json:
        rules = {"game": game, "variant": variant, "players": None, "options": options or {}}
        stack, setup = in_force(self._folder, rules | {"house_rules": house_rules or []})
        setup = setup._replace(players=players or (len(seats) if seats else None))
        play = self._tables.game(stack, setup).start()
        play.real_dice = real_dice
        others = len(play.game.players) - 1
        return {"id": self._tables.open(play, seats or [HUMAN, *["learned"] * others])}

    def _again(self, _visitor: Visitor, id: str) -> Json:
        """The same rules and seats. Phones need not scan another code."""
        table = self._tables.get(id)
        old = table.play
        play = old.game.start()
        play.real_dice = old.real_dice
        new = self._tables.open(play, old.bots)
        table.invite_to_next(self._tables.seat_keys(new))
        return {"id": new}

    def _links(self, _visitor: Visitor, id: str) -> Json:
        if not self._shared_at:
            return None
        import segno

        links = []
        for seat, key in self._tables.seat_keys(id).items():
            link = f"{self._shared_at}/?{urlencode({'key': key})}"
            code = segno.make_qr(link, error="m").svg_data_uri(light="white")
            links.append({"seat": seat, "link": link, "code": code})
        return links

    def _retry(self, _visitor: Visitor, id: str) -> None:
        self._tables.reopen(id)

    def _unveil(self, visitor: Visitor, id: str, at: str) -> None:
        self._table(visitor, id).unveil(visitor, at)

    def _watch(self, visitor: Visitor, id: str) -> None:
        table = self._table(visitor, id)
        if visitor not in self._watched:
            self._watched[visitor] = set()
            visitor.on_leaving.append(lambda: self._leave(visitor))
        self._watched[visitor].add(table)
        table.watch(visitor, None if visitor.role is Role.DESK else self._seats[visitor][1])

    def _leave(self, visitor: Visitor) -> None:
        for table in self._watched.pop(visitor, ()):
            table.unwatch(visitor)

    def _unwatch(self, visitor: Visitor, id: str) -> None:
        table = self._table(visitor, id)
        self._watched.get(visitor, set()).discard(table)
        table.unwatch(visitor)

    def _touch(self, visitor: Visitor, id: str, at: str, picks: list[str]) -> Json:
        return self._table(visitor, id).touch(visitor, at, picks)

    def _hint(self, visitor: Visitor, id: str, at: str) -> Json:
        return self._table(visitor, id).hint(visitor, at)

    def _undo(self, visitor: Visitor, id: str, at: str) -> None:
        self._table(visitor, id).undo(visitor, at)

    def _remark(self, visitor: Visitor, id: str, move: int, text: str) -> None:
        self._table(visitor, id).remark(visitor, move, text)
