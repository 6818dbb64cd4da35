"""Keeps what was learned in the user's cache. Whatever is lost there is learned again."""

import io
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np

from ruleplay.analysis.bots.judgement.senses import hashed
from ruleplay.analysis.bots.learning.experience import Experience, Weights
from ruleplay.analysis.bots.learning.learner import tables_of
from ruleplay.machine.native.disk_cache import DiskCache
from ruleplay.runtime.game import Game

_CACHE = DiskCache("learned")
_ALIKE = 0.8
"""Of the lines of two rule files, so many are the same after a small change."""


@cache
def _method() -> bytes:
    """Another way of learning must not find these files."""
    bots = Path(__file__).parent.parent
    files = sorted([*bots.glob("learning/*.py"), *bots.glob("judgement/*.py")])
    return sha256(b"".join(map(Path.read_bytes, files))).digest()


class Shelf:
    """The place for one set of rules and one way to learn them."""

    def __init__(self, game: Game, effort: int, seed: int) -> None:
        compiled, tables = game.compiled, tables_of(game)
        kin = (_method(), game.stack[0].source.name, game.variant, len(game.players), effort, seed)
        rules = (
            compiled.program,
            compiled.scoring,
            tables.actor.tobytes(),
            tables.critic.tobytes(),
        )
        self._kin, rules_name = (
            sha256(ascii(one).encode()).hexdigest()[:24] for one in (kin, rules)
        )
        self._name = f"{self._kin}-{rules_name}"
        lines = {line.strip() for layer in game.stack for line in layer.source.lines}
        self._lines = {hashed(line) for line in lines if line[:1] not in ("", "#", '"')}

    def get(self) -> Experience | None:
        """What was learned for these very rules."""
        return _opened(content)[0] if (content := _CACHE.get(self._name)) else None

    def put(self, experience: Experience) -> None:
        """For later runs."""
        actor, critic, *numbers = experience
        np.savez(file := io.BytesIO(), *actor, *critic, numbers, [*self._lines])
        _CACHE.put(self._name, file.getvalue())

    def earlier_versions(self) -> Iterator[Experience]:
        """What was learned for files of this name that differ in few lines, the newest first."""
        for name in _CACHE.names(self._kin)[:8]:
            if content := _CACHE.get(name):
                experience, lines = _opened(content)
                if len(lines & self._lines) >= _ALIKE * len(lines | self._lines):
                    yield experience


def _opened(content: bytes) -> tuple[Experience, set[int]]:
    *arrays, numbers, lines = np.load(io.BytesIO(content)).values()
    experience = Experience(Weights(*arrays[:4]), Weights(*arrays[4:]), *numbers.tolist())
    return experience.copy()._replace(games=int(experience.games)), {*lines.tolist()}
