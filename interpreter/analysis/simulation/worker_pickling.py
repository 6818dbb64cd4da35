"""Sends jobs to other processes, which need no file of the sender and compile each game once."""

import copyreg
import io
import pickle
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from os import urandom
from pathlib import Path
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from ruleplay.diagnostics.languages import LOCALES
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.runtime.game import Game
from ruleplay.sources.layers import Layer
from ruleplay.sources.loader import MemoryLoader

_Recipe = tuple[Callable[..., Any], tuple[Any, ...]]

_here = WeakValueDictionary[bytes, Any]()
"""Jobs and games by label. A forked worker inherits them, with all that was compiled for them."""
_latest_jobs = deque[object](maxlen=4)
"""They keep their games alive for the next job."""
_labels = WeakKeyDictionary[Game, bytes]()
_opening = RLock()


class Parcel:
    """Threads find the job by its label. A process gets its bytes in place of the parcel."""

    def __init__(self, job: object) -> None:
        self._job, self.label = job, urandom(16)
        _here[self.label] = job

    @cached_property
    def _pickled(self) -> bytes:
        pickler = pickle.Pickler(file := io.BytesIO())
        pickler.dispatch_table = copyreg.dispatch_table | {
            Game: _game_recipe,
            Layer: _layer_recipe,
            type(Path()): _path_recipe,
        }
        pickler.dump(self._job)
        return file.getvalue()

    def __reduce__(self) -> _Recipe:
        return bytes, (self._pickled,)


def opened(label: bytes, parcel: Parcel | bytes | None) -> Any:
    """The job of a parcel; None if it has never come to this process."""
    with _opening:
        job = _here.get(label)
        if job is None and isinstance(parcel, bytes):
            job = _here[label] = pickle.loads(parcel)
            _latest_jobs.append(job)
        return job


def _game_recipe(game: Game) -> _Recipe:
    """Not by content, since equal rules may have been taught different things."""
    label = _labels.setdefault(game, urandom(16))
    _here[label] = game
    return _game, (label, *game.__reduce__())


def _game(label: bytes, compiled: Callable[..., Game], arguments: tuple[object, ...]) -> Game:
    game: Game = _here.get(label) or _here.setdefault(label, compiled(*arguments))
    return game


def _layer_recipe(layer: Layer) -> _Recipe:
    """It holds its text and its tables already, but would look for its translations on disk."""
    texts = {}
    for code in LOCALES:
        with suppress(RuleplayError):  # It is reported to those who speak that language.
            if (found := layer.translation(code)) and found.path:
                texts[found.path.as_posix()] = found.text
    return _layer, (layer._asdict() | {"loader": None}, texts)


def _layer(fields: dict[str, Any], texts: dict[str, str]) -> Layer:
    return Layer(**fields)._replace(loader=MemoryLoader(texts))


def _path_recipe(path: Path) -> _Recipe:
    """A `WindowsPath` cannot be made on another system."""
    return Path, (path.as_posix(),)
