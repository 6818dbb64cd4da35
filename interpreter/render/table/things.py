"""What scenes are made of: shapes as JSON, and names for the things that can be touched."""

from collections.abc import Iterable
from typing import Any

from ruleplay.model.types import Kind, Plain
from ruleplay.render.picture.shapes import Shape

Json = Any


def drawn(shapes: Iterable[Shape]) -> list[Json]:
    """Each is its tag, its attributes, and its text or its children."""
    return [
        [shape.tag, shape.attributes, shape.text or drawn(shape.children)]
        for shape in shapes
        if shape.tag != "text" or shape.text
    ]


def sort_of(kind: Plain) -> str:
    """How the names of all things of a kind begin."""
    return f"{kind.name}:" if isinstance(kind, Kind) else "#:"


def thing(kind: Plain, word: int, where: object = None) -> str:
    """A member or a number. `where` tells apart those that lie in several places."""
    return f"{sort_of(kind)}{word}" + ("" if where is None else f":{where}")


def word_of(name: str) -> int:
    """The member or the number that a thing is."""
    return int(name.split(":")[1])
