"""The parser's tables, which `make tables` has Lark work out from the grammar.

They are shipped as plain data, since loading Lark's own saved parser takes longer than a `check`.
"""

import json
import re
from functools import cache
from importlib import resources
from typing import NamedTuple

KEEP, SPREAD, ABSENT = range(3)
"""What a rule does with a child: keeps it, keeps its children, or has None for an optional one."""

SYMBOL = "@"
"""Begins the symbol of a rule, and no type of token."""

Row = dict[str, int]
"""The next state for a token's type or a rule's symbol, or ~n to finish rule n."""


class Rule(NamedTuple):
    """One alternative of a rule of the grammar."""

    symbol: str
    size: int
    name: str
    children: list[list[int]]
    """KEEP, SPREAD or ABSENT, and the place in the rule."""
    transparent: bool
    """Whether a single child stands for the whole, as in Lark's `?rule`."""


class _Rows(dict[int, Row]):
    """Unpacks a state when it is first reached; a file meets only a few of them."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    def __missing__(self, state: int) -> Row:
        _, shifts, finished = json.loads(self._lines[state])
        row: Row = shifts
        for rule, before in finished:
            row |= dict.fromkeys(before.split(), ~rule)
        self[state] = row
        return row


class Tables(NamedTuple):
    """All that the lexer and the parser know of the grammar."""

    literals: frozenset[str]
    """Keywords and punctuation. The type of such a token is its text."""
    patterns: dict[str, str]
    """The regular expression of each other type of token."""
    ignored: tuple[str, ...]
    rows: dict[int, Row]
    rules: list[Rule]
    starts: dict[str, list[int]]
    """The first and the last state."""


def grammar() -> str:
    """The three grammar files as one."""
    return "\n".join(map(_text_of, ("rules.lark", "trace.lark", "words.lark")))


@cache
def tables() -> Tables:
    """Those in `grammar/`."""
    whole = json.loads(_text_of("tables.json"))
    return Tables(
        frozenset(whole["literals"]),
        whole["patterns"],
        tuple(whole["ignored"]),
        _Rows(_text_of("states.jsonl").split("\n")),
        list(map(Rule._make, whole["rules"])),
        whole["starts"],
    )


def _text_of(name: str) -> str:
    return (resources.files("ruleplay.grammar") / name).read_text(encoding="utf-8")


@cache
def keywords() -> frozenset[str]:
    """Every word of the grammar."""
    return frozenset(filter(str.isalpha, tables().literals))


def is_usable_name(text: str) -> bool:
    """Whether a rule file can declare it: it may be a keyword, but not a reserved one."""
    return is_plain_name(text) or text in keywords() - _reserved()


@cache
def _reserved() -> frozenset[str]:
    rule = re.findall(r"(?m)^!reserved:.*(?:\n +\|.*)*", _text_of("words.lark"))
    return frozenset(re.findall(r'"(\w+)"', rule[0]))


def is_plain_name(text: str) -> bool:
    """Whether a text is one name, and no keyword."""
    return text not in keywords() and re.fullmatch(tables().patterns["NAME"], text) is not None
