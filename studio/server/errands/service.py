"""The messages about errands. They go on when a page is closed, and every desk hears of them."""

import time
from threading import RLock

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.languages import language, speaking
from ruleplay.diagnostics.record import diagnostic, error
from ruleplay.model.types import Number
from ruleplay.sources.loader import SUFFIX
from ruleplay.studio.errands.bench import problem
from ruleplay.studio.errands.jobs import Job
from ruleplay.studio.errands.paper import PRINTS
from ruleplay.studio.errands.replay_service import ReplayService
from ruleplay.studio.errands.worker import ERRANDS
from ruleplay.studio.folder import Folder, version_of
from ruleplay.studio.hub import Hub, Json, Visitor
from ruleplay.studio.in_force import in_force
from ruleplay.studio.tables.offers import choices_for
from ruleplay.studio.tables.tables import Tables

_MOST_KEPT = 30


def offer_errands(hub: Hub, folder: Folder, tables: Tables) -> None:
    """None of them is for a seat."""
    ErrandService(hub, folder, tables)
    ReplayService(hub, folder, tables)


class ErrandService:
    """It keeps the latest errand of each kind for each game."""

    def __init__(self, hub: Hub, folder: Folder, tables: Tables) -> None:
        self._folder, self._tables, self._lock = folder, tables, RLock()
        self._errands: dict[tuple[str, str], Json] = {}
        self._jobs: dict[tuple[str, str], Job] = {}
        self._listeners: set[Visitor] = set()
        hub.offer("errands/offer", self._offer)
        hub.offer("errands/watch", self._watch)
        hub.offer("errands/start", self._start)
        hub.offer("errands/cancel", self._cancel)
        hub.offer("errands/keep", self._keep)

    def _version(self, rules: Json) -> str:
        """Stands for all that a result depends on."""
        return version_of(repr([rules, [one.texts for one in in_force(self._folder, rules)[0]]]))

    def _offer(self, _visitor: Visitor, rules: Json) -> Json:
        """What the forms can choose from."""
        stack, setup = in_force(self._folder, rules)
        game = self._tables.game(stack, setup)
        words, options = game.compiled.words, game.compiled.options
        return choices_for(self._folder, stack, stack, setup) | {
            "version": self._version(rules),
            "numbers": [name for name, one in options.items() if isinstance(one.type, Number)],
            "columns": [
                {
                    "name": one.name,
                    "heading": words.heading(one),
                    "cards": [
                        [text, words.title(one.kind, at)] for at, text in enumerate(one.kind.texts)
                    ],
                }
                for one in game.compiled.tree.columns
                if isinstance(one.cell(one.kind.texts[0]).type, Number)
            ],
            "kits": [name for name in self._folder.names(".pdf") if name.startswith(f"{PRINTS}/")],
        }

    def _watch(self, visitor: Visitor, game: str) -> None:
        """Sends the errands of a game, and from then on each change of any."""
        with self._lock:
            if visitor not in self._listeners:
                self._listeners.add(visitor)
                visitor.on_leaving.append(lambda: self._listeners.discard(visitor))
            for (own, _), errand in self._errands.items():
                if own == game:
                    visitor.tell("errand", errand)

    def _start(self, _visitor: Visitor, kind: str, rules: Json, order: dict[str, Json]) -> None:
        if kind not in ERRANDS:
            raise error("bad-request.studio-message", None)
        version, code = self._version(rules), language()
        key = rules["game"], kind

        def hear(message: Json) -> None:
            with self._lock, speaking(code):
                if self._jobs.get(key) is job:
                    self._change(key, message or self._ending(key))

        with self._lock:
            if key in self._jobs:
                return
            if len(self._jobs) >= limits.ERRANDS:
                raise error("limit.errands", None, limit=limits.ERRANDS)
            job = Job(self._folder, kind, order | {"rules": rules}, hear, is_urgent=False)
            self._jobs[key] = job
            self._errands.pop(key, None)
            for old in [one for one in self._errands if one not in self._jobs][:-_MOST_KEPT]:
                del self._errands[old]
            self._errands[key] = {}
            blank = dict.fromkeys(("progress", "result", "failure"))
            begun = {"state": "running", "version": version, "begun": time.time(), "order": order}
            self._change(key, blank | begun)
            job.start()

    def _ending(self, key: tuple[str, str]) -> Json:
        if self._jobs.pop(key).process.returncode:
            found = diagnostic("bad-request.errand-ended", None)
            return {"state": "failed", "failure": [problem(found)]}
        return {"state": "failed" if self._errands[key]["failure"] else "done"}

    def _change(self, key: tuple[str, str], news: Json) -> None:
        news = news | {"game": key[0], "kind": key[1]}
        self._errands[key] |= news
        for visitor in [*self._listeners]:
            visitor.tell("errand", news)

    def _cancel(self, _visitor: Visitor, game: str, kind: str) -> None:
        with self._lock:
            if job := self._jobs.pop((game, kind), None):
                job.cancel()
                self._change((game, kind), {"state": "cancelled"})

    def _keep(self, _visitor: Visitor, stem: str, text: str) -> str:
        """The house rule that `tune` has found, in a new file."""
        return self._folder.create(stem, SUFFIX, text)
