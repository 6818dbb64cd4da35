"""What the syntax tree and the checked tree are made of."""

from collections.abc import Iterator
from typing import ClassVar, Self, dataclass_transform

from ruleplay.diagnostics.spans import Span


@dataclass_transform(frozen_default=True, eq_default=False)
class Record:
    """Its annotations are its fields. Generating code for each class, as attrs does, would slow
    down the start of every command. A record is equal only to itself."""

    _fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls._fields = (*cls._fields, *cls.__annotations__)

    def __init__(self, *parts: object, **named: object) -> None:
        self.__dict__.update(zip(self._fields, parts, strict=False), **named)

    def __repr__(self) -> str:
        parts = ", ".join(repr(value) for name, value in vars(self).items() if name != "span")
        return f"{type(self).__name__}({parts})"

    def but(self, **changes: object) -> Self:
        """A copy in which some fields differ."""
        return type(self)(**self.__dict__ | changes)


class Node(Record):
    """Anything with a place in a file."""

    span: Span


def walk(root: object) -> Iterator[Node]:
    """Every node in a node or a tuple of them, parents first."""
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, Node):
            yield item
            waiting += reversed(vars(item).values())
        elif type(item) is tuple:
            waiting += reversed(item)
