"""Pages that talk to a hub, with or without a server, for benchmarks and tests."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import Any
from urllib.parse import parse_qs, urlsplit

from websockets.sync.client import ClientConnection, connect

from benchmarks.measure import RULEPLAY
from ruleplay.studio.hub import Hub, Json, Visitor

PATIENCE = 60


class Refused(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code, self.diagnostics = error["code"], error["diagnostics"]


def patched(old: Json, patch: Json) -> Json:
    if isinstance(patch, list):
        return patch[0]
    copy = old.copy()
    for key, inner in patch.items():
        key = int(key) if isinstance(old, list) else key
        if inner == []:
            del copy[key]
        else:
            copy[key] = inner[0] if isinstance(inner, list) else patched(old[key], inner)
    return copy


def key_in(link: str) -> str:
    return parse_qs(urlsplit(link).query)["key"][0]


class Page:
    """`received` is all that it has read, and `table` the state of the one that it watches."""

    def __init__(
        self, send: Callable[[str], None], receive: Callable[..., Any], close: Callable[[], None]
    ) -> None:
        self.send, self._receive, self.close, self._ids = send, receive, close, count(1)
        self.received: list[Json] = []
        self.table: Json = None
        self.table_id = ""

    @classmethod
    def at(cls, hub: Hub) -> "Page":
        inbox = SimpleQueue[str]()
        visitor = Visitor(lambda message: inbox.put(json.dumps(message)))
        return cls(
            lambda text: hub.answer(visitor, json.loads(text)),
            inbox.get,
            lambda: hub.leave(visitor),
        )

    def read(self) -> Json:
        message = json.loads(self._receive(timeout=PATIENCE))
        self.received.append(message)
        if message.get("event") == "table" and (data := message["data"])["id"] == self.table_id:
            self.table = data["whole"] if "whole" in data else patched(self.table, data["patch"])
        return message

    def ask(self, to: str, /, **args: Json) -> Json:
        asked = next(self._ids)
        self.send(json.dumps({"id": asked, "to": to, "args": args}))
        while (message := self.read()).get("id") != asked:
            pass
        if "error" in message:
            raise Refused(message["error"])
        return message["result"]

    def events(self, name: str) -> list[Json]:
        """Those that have been read."""
        return [one["data"] for one in self.received if one.get("event") == name]

    def until(self, holds: Callable[[], Json]) -> Json:
        """Reads on until `holds()`."""
        deadline = time.monotonic() + PATIENCE
        while not (found := holds()):
            assert time.monotonic() < deadline
            self.read()
        return found

    def hello(self, key: str, language: str | None = None) -> "Page":
        if table := self.ask("hello", key=key, language=language).get("table"):
            self.watch(table)
        return self

    def watch(self, table: str) -> str:
        self.table_id = table
        self.ask("table/watch", id=table)
        return table

    def new_table(self, game: str, **choices: Json) -> str:
        return self.watch(self.ask("tables/new", game=game, **choices)["id"])

    def tell(self, what: str, **args: Json) -> Json:
        """A message about the position that it shows."""
        return self.ask(f"table/{what}", id=self.table_id, at=self.table["at"], **args)

    def seats(self) -> list[str]:
        """The keys of the people's seats at its table."""
        return [key_in(one["link"]) for one in self.ask("table/links", id=self.table_id)]

    def catch_up(self) -> Json:
        """Reads all that has been sent so far."""
        with suppress(Refused):
            self.ask("nothing")
        return self.table

    def move(self, choose: Callable[[list[str]], str] = min) -> list[str]:
        """Touches what is marked until a move is made. Gives the touches."""
        prompt = self.table["prompt"]
        while prompt:
            buttons = [one["thing"] for one in prompt["buttons"] if not one.get("off")]
            fresh = [one for one in (*prompt["marks"], *buttons) if one not in prompt["picks"]]
            picks = [*prompt["picks"], choose(fresh)]
            prompt = self.tell("touch", picks=picks)
            assert not (prompt and prompt.get("refusal")), prompt["refusal"]
        return picks


class Studio:
    """`ruleplay studio` in a process of its own, on the loopback. Its key is kept in `home`."""

    def __init__(self, folder: Path, home: Path, *arguments: str) -> None:
        self.folder, self._home, self._arguments = folder, home, arguments
        self._sockets: list[ClientConnection] = []
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            [*RULEPLAY, "studio", "--no-browser", *self._arguments],
            cwd=self.folder,
            env=os.environ | {"XDG_STATE_HOME": str(self._home), "HOME": str(self._home)},
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self.process.stdout
        self.address = self.process.stdout.readline().strip()
        self.key, self.host = key_in(self.address), urlsplit(self.address).netloc

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        assert self.process.stdout
        self.process.stdout.close()
        while self._sockets:
            self._sockets.pop().close()

    def link(self, screen: str = "") -> str:
        """Of the desk, with a screen such as `#/new/ludo`."""
        return self.address.partition("#")[0] + screen

    def socket(self, **options: Any) -> ClientConnection:
        options = {"proxy": None, "open_timeout": PATIENCE, "max_size": None} | options
        self._sockets.append(connect(f"ws://{self.host}/messages", **options).__enter__())
        return self._sockets[-1]

    def page(self, key: str | None = None, language: str | None = None) -> Page:
        """By default the desk's."""
        socket = self.socket(max_queue=None)
        return Page(socket.send, socket.recv, socket.close).hello(key or self.key, language)
