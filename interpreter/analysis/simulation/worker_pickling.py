"""Sends a job to other processes, so that each compiles its games only once."""

import io
import pickle
from collections.abc import Callable
from functools import cached_property, lru_cache
from os import urandom
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from ruleplay.machine.executor import Executor
from ruleplay.model.board import Board
from ruleplay.runtime.history import Moment, moments
from ruleplay.runtime.play import Play

_T = TypeVar("_T")

_wrapped_here: "WeakValueDictionary[bytes, Parcel[Any]]" = WeakValueDictionary()
"""A forked worker inherits these, with all that was compiled or solved for them."""


class Parcel(Generic[_T]):
    """Threads share the content. It is pickled only if an executor needs that."""

    def __init__(self, content: _T) -> None:
        self.content = content
        self._label = urandom(16)
        _wrapped_here[self._label] = self

    @cached_property
    def _pickled(self) -> bytes:
        buffer = io.BytesIO()
        _Pickler(buffer).dump(self.content)
        return buffer.getvalue()

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[bytes, bytes]]:
        return _opened, (self._label, self._pickled)


@lru_cache(maxsize=4)
def _opened(label: bytes, pickled: bytes) -> Parcel[Any]:
    return _wrapped_here.get(label) or Parcel(pickle.loads(pickled))


class _Pickler(pickle.Pickler):
    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, Executor):
            return Executor, (thing.program,)
        if isinstance(thing, Board):
            return type(None), ()  # It holds parts of the compiler, and playing needs none of it.
        if isinstance(thing, Play):
            # As a chain, a long game would be too deep for pickle.
            flat = [moment._replace(previous=None) for moment in moments(thing.last)]
            return _chained, ({**vars(thing), "last": None}, flat)
        return NotImplemented


def _chained(attributes: dict[str, object], flat: list[Moment]) -> Play:
    play = Play.__new__(Play)
    vars(play).update(attributes)
    for moment in flat:
        play.last = moment._replace(previous=play.last)
    return play
