"""Pages that talk to a hub, with or without a server in between."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from urllib.parse import parse_qs, urlsplit

import pytest

from ruleplay.studio.hub import Visitor

COMMAND = Path(sys.executable).with_name("ruleplay")
KEY = "the-desks-key"
PATIENCE = 60


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code, self.diagnostics = error["code"], error["diagnostics"]


def patched(old, patch):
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


def refusal(call, *args, **named):
    """What the hub says against it."""
    with pytest.raises(Refused) as raised:
        call(*args, **named)
    return str(raised.value)


def key_in(link):
    return parse_qs(urlsplit(link).query)["key"][0]


class Page:
    """`received` is all that it has read, and `table` the state of the one that it watches."""

    def __init__(self, send, receive):
        self.send, self._receive, self._ids = send, receive, count(1)
        self.received, self.table, self.table_id = [], None, None

    @classmethod
    def at(cls, hub):
        inbox = SimpleQueue()
        visitor = Visitor(lambda message: inbox.put(json.dumps(message)))
        page = cls(lambda text: hub.answer(visitor, json.loads(text)), inbox.get)
        page.close = lambda: hub.leave(visitor)
        return page

    def read(self):
        message = json.loads(self._receive(timeout=PATIENCE))
        self.received.append(message)
        if message.get("event") == "table" and (data := message["data"])["id"] == self.table_id:
            self.table = data["whole"] if "whole" in data else patched(self.table, data["patch"])
        return message

    def ask(self, to, /, **args):
        asked = next(self._ids)
        self.send(json.dumps({"id": asked, "to": to, "args": args}))
        while (message := self.read()).get("id") != asked:
            pass
        if "error" in message:
            raise Refused(message["error"])
        return message["result"]

    def events(self, name):
        """Those that have been read."""
        return [one["data"] for one in self.received if one.get("event") == name]

    def until(self, holds):
        """Reads on until `holds()`."""
        deadline = time.monotonic() + PATIENCE
        while not (found := holds()):
            assert time.monotonic() < deadline
            self.read()
        return found

    def hello(self, key, language=None):
        if table := self.ask("hello", key=key, language=language).get("table"):
            self.watch(table)
        return self

    def watch(self, table):
        self.table_id = table
        self.ask("table/watch", id=table)
        return table

    def new_table(self, game, **choices):
        return self.watch(self.ask("tables/new", game=game, **choices)["id"])

    def tell(self, what, **args):
        """A message about the position that it shows."""
        return self.ask(f"table/{what}", id=self.table_id, at=self.table["at"], **args)

    def seats(self):
        """The keys of the people's seats at its table."""
        return [key_in(one["link"]) for one in self.ask("table/links", id=self.table_id)]

    def catch_up(self):
        """Reads all that has been sent so far."""
        with suppress(Refused):
            self.ask("nothing")
        return self.table

    def move(self, choose=min):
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

    def __init__(self, folder, home, *arguments):
        self.folder, self._home, self._arguments = folder, home, arguments
        self._sockets = []
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [COMMAND, "studio", "--no-browser", *self._arguments],
            cwd=self.folder,
            env=os.environ | {"XDG_STATE_HOME": str(self._home), "HOME": str(self._home)},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        self.key, self.host = key_in(self.address), urlsplit(self.address).netloc

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        while self._sockets:
            self._sockets.pop().close()

    def link(self, screen=""):
        """Of the desk, with a screen such as `#/new/ludo`."""
        return self.address.partition("#")[0] + screen

    def socket(self, **options):
        from websockets.sync.client import connect

        options = {"proxy": None, "open_timeout": PATIENCE, "max_size": None} | options
        self._sockets.append(connect(f"ws://{self.host}/messages", **options).__enter__())
        return self._sockets[-1]

    def page(self, key=None, language=None):
        """By default the desk's."""
        socket = self.socket(max_queue=None)
        page = Page(socket.send, socket.recv)
        page.close = socket.close
        return page.hello(key or self.key, language)
