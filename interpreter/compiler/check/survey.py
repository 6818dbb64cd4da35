"""What the checker must know of a piece of syntax before it reads it in order."""

from functools import lru_cache
from typing import Any, TypeVar

from ruleplay.syntax import tree as syntax

_N = TypeVar("_N", bound=syntax.Node)


class Survey:
    """The nodes in it, by class."""

    def __init__(self, root: syntax.Node | syntax.Nodes) -> None:
        self._nodes: dict[type, list[Any]] = {}
        for node in syntax.walk(root):
            self._nodes.setdefault(type(node), []).append(node)

    def all(self, *sorts: type[_N]) -> list[_N]:
        """Those of some classes."""
        return [node for sort in sorts for node in self._nodes.get(sort, ())]

    def names(self) -> list[syntax.Name]:
        """Those that stand alone, neither after a dot nor called."""
        others = {node.name for node in self.all(syntax.Member)}
        others.update(node.name for node in self.all(syntax.Call))
        return [name for name in self.all(syntax.Name) if name not in others]

    def words(self) -> set[str]:
        """The same as text."""
        return {name.text for name in self.names()}

    def free_words(self) -> set[str]:
        """Without those that a `for each` or a `where` in it brings."""
        subjects = (node.subject for node in self.all(syntax.Where))
        own = {one.left.span.text for one in subjects if isinstance(one, syntax.Compare)}
        return self.words() - own - {node.variable.text for node in self.all(syntax.Mapping)}

    def moved(self) -> set[str]:
        """The names of the pieces that are moved; those after a dot keep the dot."""
        pieces = [move.piece for move in self.all(syntax.MoveTo)]
        return set(map(_name_of, pieces + [move.piece for move in self.all(syntax.MoveAlong)]))

    def shuffled(self) -> set[str]:
        """The same for the piles that are shuffled."""
        return {_name_of(pile) for line in self.all(syntax.Shuffle) for pile in line.piles}

    def assigned(self) -> set[str]:
        """The same for all that is changed."""
        places = [place for line in self.all(syntax.Assign) for place in line.places]
        places += [line.stock for line in self.all(syntax.Deal)]
        for sort in (syntax.Adjust, syntax.Add, syntax.Take, syntax.Deal):
            places += [line.place for line in self._nodes.get(sort, ())]
        return set(map(_name_of, places)) | self.moved()


survey = lru_cache(maxsize=1024)(Survey)


def _name_of(place: syntax.Node) -> str:
    while isinstance(place, syntax.Index):
        place = place.owner
    if isinstance(place, syntax.Member):
        return f".{place.name.text}"
    return place.text if isinstance(place, syntax.Name) else ""
