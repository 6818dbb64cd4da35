"""Sends a job to other processes, so that each compiles its games only once."""

import pickle
from collections.abc import Callable
from functools import cached_property, lru_cache
from os import urandom
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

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
        return pickle.dumps(self.content)

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[bytes, bytes]]:
        return _opened, (self._label, self._pickled)


@lru_cache(maxsize=4)
def _opened(label: bytes, pickled: bytes) -> Parcel[Any]:
    return _wrapped_here.get(label) or Parcel(pickle.loads(pickled))
