"""One value in its three forms: in slots, as Python data, and as the text of a trace."""

import json
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral

from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import bits, join_words, split_words
from ruleplay.model import piles
from ruleplay.model.types import (
    NONE,
    TRUTH,
    Kind,
    ListOf,
    Member,
    Number,
    Optional,
    PileOf,
    SetOf,
    Type,
    core,
    width,
)
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.tables import is_plain_name

Data = Member | None | frozenset["Data"] | tuple["Data", ...]
"""Numbers and numbered fields are ints, yes and no are bools, and other members are names."""

CONSTANTS: dict[str, Data] = {"yes": True, "no": False, "none": None}


def decode(of: Type, words: Sequence[int]) -> Data:
    """From slots to data. A pile is given from the top down, with None for an undecided card."""
    inner = core(of)
    if isinstance(of, PileOf):
        cells = piles.cells(of, words)
        return tuple(None if card is None else decode(of.item, (card,)) for card in cells)
    if isinstance(of, SetOf):
        return frozenset(decode(inner, (bit,)) for bit in bits(join_words(list(words))) if inner)
    if isinstance(of, ListOf):
        return tuple(decode(inner, (word,)) for word in words[1 : words[0] + 1] if inner)
    if words[0] == NONE:
        return None
    return inner.members[words[0]] if isinstance(inner, Kind) else words[0]


def members(of: Type, words: Sequence[int]) -> list[int]:
    """What a value holds: the items of a set or a list, nothing for `none`, or else itself."""
    if isinstance(of, SetOf):
        return bits(join_words(list(words)))
    if isinstance(of, ListOf):
        return list(words[1 : words[0] + 1])
    return [] if words[0] == NONE else [words[0]]


def show(of: Type, words: Sequence[int]) -> str:
    """From slots to text."""
    inner = core(of)
    if isinstance(of, PileOf):
        cells = piles.cells(of, words)
        return f"[{', '.join('?' if card is None else show(of.item, (card,)) for card in cells)}]"
    if isinstance(of, SetOf):
        return "{" + show_members(of, join_words(list(words))) + "}"
    if isinstance(of, ListOf):
        return f"[{', '.join(show(inner, (word,)) for word in words[1 : words[0] + 1] if inner)}]"
    if words[0] == NONE:
        return "none"
    return inner.texts[words[0]] if isinstance(inner, Kind) else str(words[0])


def show_members(of: SetOf, mask: int) -> str:
    """The members of a set, with commas between them."""
    return ", ".join(show(of.item, (bit,)) for bit in bits(mask) if of.item)


def encode(of: Type, data: object) -> tuple[int, ...] | None:
    """From data to slots; None if it is no such value. One item, or none, will do
    for a collection."""
    inner = core(of)
    if isinstance(of, SetOf | ListOf):
        data = () if data is None else data
        many = isinstance(data, Iterable) and not isinstance(data, str)
        found = [inner and encode(inner, item) for item in (data if many else [data])]  # type: ignore[attr-defined]
        items = [words[0] for words in found if words]
        if len(items) < len(found):
            return None
        if isinstance(of, SetOf):
            distinct = len(set(items)) == len(items)
            return split_words(sum(1 << item for item in items), width(of)) if distinct else None
        spare = of.capacity - len(items)
        return (len(items), *items, *[0] * spare) if spare >= 0 else None
    if data is None:
        return (NONE,) if isinstance(of, Optional) else None
    if not isinstance(data, int | str) and isinstance(data, Integral):  # One of NumPy's.
        data = int(data)
    if not isinstance(data, int | str) or isinstance(data, bool) != _is_truth(inner):
        return None
    if isinstance(inner, Number):
        return (data,) if isinstance(data, int) and inner.low <= data <= inner.high else None
    return (inner.index[data],) if inner and data in inner.index else None


def _is_truth(of: object) -> bool:
    """A translation's copy of it counts too."""
    return isinstance(of, Kind) and of.members is TRUTH.members


def allowed(of: Type) -> Phrase:
    """For a message: what values a type has."""
    inner = core(of)
    if isinstance(inner, Kind):
        one = Phrase("list/any-of", items=inner.texts)
    elif inner is None or inner == Number():
        one = Phrase("allowed/any-number")
    else:
        one = Phrase("allowed/number", low=inner.low, high=inner.high)
    if isinstance(of, ListOf):
        return Phrase("allowed/list", most=of.capacity, one=one)
    if isinstance(of, SetOf):
        return Phrase("allowed/set", one=one)
    return Phrase("allowed/optional", one=one) if isinstance(of, Optional) else one


def literal(node: syntax.Node) -> Data:
    """From a value as a trace writes it to data. Sets come as tuples, for `encode` to judge."""
    if isinstance(node, syntax.Name | syntax.Text):
        return node.text
    if isinstance(node, syntax.Integer):
        return node.value
    if isinstance(node, syntax.FieldNumber):
        return node.number.value
    if isinstance(node, syntax.Minus) and isinstance(node.operand, syntax.Integer):
        return -node.operand.value
    if isinstance(node, syntax.Constant):
        return CONSTANTS[node.text]
    if isinstance(node, syntax.SetOf | syntax.ListOf):
        return tuple(map(literal, node.items or ()))
    if isinstance(node, syntax.Hidden):
        raise error("hidden-value", node.span)
    return path_text(node)


def literals(nodes: syntax.Nodes) -> Data:
    """One value, or several with commas between them."""
    return literal(nodes[0]) if len(nodes) == 1 else tuple(map(literal, nodes))


def path_text(node: syntax.Node) -> str:
    """A place such as `Ann.pawns[2].place`, with plain spacing and no quotes."""
    if isinstance(node, syntax.Member):
        return f"{path_text(node.owner)}.{node.name.text}"
    if isinstance(node, syntax.Index):
        return f"{path_text(node.owner)}[{literal(node.position)}]"
    if isinstance(node, syntax.Call):
        return f"{node.name.text}({literal(node.arguments[0])})"
    if isinstance(node, syntax.FieldNumber):
        return f"field {node.number.value}"
    return str(literal(node))


def quote(text: str) -> str:
    """A string as a file writes it."""
    return json.dumps(text, ensure_ascii=False)


def word(name: str) -> str:
    """A name from outside the rule file, quoted if it needs to be."""
    return name if is_plain_name(name) else quote(name)


def plain_values(named: Mapping[str, object]) -> dict[str, object]:
    """For JSON. Sets are sorted, so that the same values always read the same."""
    return {
        key: sorted(one, key=lambda item: (isinstance(item, str), item))
        if isinstance(one, frozenset)
        else one
        for key, one in named.items()
    }
