"""What an editor says about the names that every game has."""

from collections.abc import Iterator, Sequence

from ruleplay.compiler.check.builtins import FUNCTIONS, VALUES
from ruleplay.editor.symbols import Symbol
from ruleplay.syntax import tree as syntax

_VALUES = {
    "active": "The player whose turn it is.",
    "players": "All players.",
    "opponents": "All players but the active one.",
    "leaders": "The players with the highest score.",
    "dice": "All dice.",
    "empty": "A set or a list with nothing in it.",
    "fields": "All fields of the board.",
    "columns": "The numbers of a grid's columns.",
    "rows": "The numbers of a grid's rows.",
}
_FUNCTIONS = {
    "any": "Whether there are any. Of truths: whether one is yes.",
    "all": "Whether each is yes.",
    "count": "How many there are. Of truths: how many are yes.",
    "sum": "Their total, 0 for none.",
    "min": "The least; none of an empty collection.",
    "max": "The greatest; none of an empty collection.",
    "first": "The first; none of an empty collection.",
    "last": "The last; none of an empty collection.",
    "abs": "The number without its sign.",
    "after": "The next player or member of a kind, going round.",
    "before": "The previous player or member of a kind, going round.",
    "subsets": "Every part of a set, the empty one included.",
    "copies": "A list with each of them that many times.",
    "field": "The field with that number.",
    "ahead": "The field that many steps on; none if the way ends first.",
    "between": "The fields that those steps pass, without the first and the last.",
    "column": "The fields of one column of a grid.",
    "row": "The fields of one row of a grid.",
    "in_a_row": "Whether that many of the fields are next to each other in a line of a grid.",
}
_KINDS = {
    "Number": "Whole numbers.",
    "Truth": "Either yes or no.",
    "Player": "The players.",
    "Field": "The fields of the board.",
    "Die": "The dice.",
}
_ATTRIBUTES = {
    "seat": "A player's place at the table, counted from 1.",
    "score": "A player's score at this moment.",
    "owner": "The player whom a piece belongs to.",
    "face": "What a die shows.",
    "number": "A field's number.",
    "column": "The column of a field of a grid.",
    "row": "The row of a field of a grid.",
    "neighbours": "The fields that a field's links lead to.",
    "touching": "A field's neighbours, and the fields that share only a corner with it.",
}
_LOCALS: dict[str, tuple[tuple[type, ...], str]] = {
    "piece": ((syntax.OnMove,), "What moved."),
    "route": ((syntax.OnMove,), "The label that the move went by, or none."),
    "here": ((syntax.OnMove, syntax.MoveAlong), "The field that the piece has come to."),
    "chooser": ((syntax.Rule, syntax.Allow), "The player who decides."),
    "player": (
        (syntax.OnMove, syntax.When, syntax.Always, syntax.Score, syntax.Attribute),
        "The player whom this is about, who need not be the active one.",
    ),
    "field": ((syntax.When, syntax.Always), "Each field in turn."),
}
"""Names that exist only inside some constructs."""


def built_in_symbols() -> Iterator[Symbol]:
    """Those that can be used anywhere."""
    for name in VALUES:
        yield Symbol("value", name, None, name, _VALUES.get(name, ""))
    for name, (_, parameters) in FUNCTIONS.items():
        heading = f"{name}({', '.join(parameters)})"
        yield Symbol("function", name, None, heading, _FUNCTIONS.get(name, ""))
    for sort, sentences in (("kind", _KINDS), ("attribute", _ATTRIBUTES)):
        for name, sentence in sentences.items():
            yield Symbol(sort, name, None, name, sentence)


def built_in_locals(path: Sequence[syntax.Node]) -> Iterator[Symbol]:
    """Those that the nodes around a place bring with them."""
    for name, (constructs, sentence) in _LOCALS.items():
        if any(isinstance(node, constructs) for node in path):
            yield Symbol("local", name, None, name, sentence)
