"""The parser's tables.

Lark makes them from the grammar. That takes seconds, so they are kept in the user's cache folder
as plain data, and a command that finds them there does not even import Lark. Loading Lark's
own saved parser would take longer than a whole `check`.
"""

import marshal
import re
import sys
import zlib
from contextlib import suppress
from functools import cache
from importlib import resources
from typing import TYPE_CHECKING, Any, NamedTuple

from platformdirs import user_cache_path

from ruleplay.diagnostics.record import UsageError
from ruleplay.sources.writing import write_atomically

if TYPE_CHECKING:
    import lark

STARTS = ["rule_file", "trace_file", "values"]
KEEP, SPREAD, ABSENT = range(3)
"""What a rule does with a child: keeps it, keeps its children, or has None for an optional one."""

_FORMAT = 1

Row = dict[str | int, int]
"""The next state for a token's type or a rule's symbol, or ~n to finish rule n."""


class Rule(NamedTuple):
    """One alternative of a rule of the grammar."""

    symbol: int
    size: int
    name: str
    children: tuple[tuple[int, int], ...]
    """KEEP, SPREAD or ABSENT, and the place in the rule."""
    transparent: bool
    """Whether a single child stands for the whole, as in Lark's `?rule`."""


class _Rows(dict[int, Row]):
    """Unpacks a state when it is first reached; a file meets only a few of them."""

    def __init__(self, packed: list[bytes]) -> None:
        self._packed = packed

    def __missing__(self, state: int) -> Row:
        self[state] = marshal.loads(self._packed[state])
        return self[state]


class Tables(NamedTuple):
    """All that the lexer and the parser know of the grammar."""

    literals: frozenset[str]
    """Keywords and punctuation. The type of such a token is its text."""
    patterns: dict[str, str]
    """The regular expression of each other type of token."""
    ignored: tuple[str, ...]
    rows: dict[int, Row]
    rules: list[Rule]
    starts: dict[str, tuple[int, int]]
    """The first and the last state."""


def grammar() -> str:
    """The three grammar files as one."""
    folder = resources.files("ruleplay.grammar")
    parts = ("rules.lark", "trace.lark", "words.lark")
    return "\n".join((folder / part).read_text(encoding="utf-8") for part in parts)


@cache
def parser() -> "lark.Lark":
    """Lark's own parser, made afresh."""
    import lark

    # The contextual lexer would read `a island` as `a is land`.
    return lark.Lark(grammar(), parser="lalr", lexer="basic", start=STARTS)


@cache
def tables() -> Tables:
    """The tables. A cache that is missing, read-only or damaged only costs time."""
    literals, patterns, ignored, rows, rules, starts = marshal.loads(_packed())
    return Tables(literals, patterns, ignored, _Rows(rows), list(map(Rule._make, rules)), starts)


def _packed() -> bytes:
    version = zlib.crc32(f"{grammar()}{STARTS}{_FORMAT}{sys.version_info[:2]}".encode())
    name = f"tables-{version:08x}"
    with suppress(OSError, RuntimeError):  # the second: there is no home folder
        stored = (user_cache_path("ruleplay") / name).read_bytes()
        if stored[:4] == _checksum(stored[4:]) and stored[4:]:
            return stored[4:]
    made = marshal.dumps(_from_lark())
    with suppress(OSError, RuntimeError, UsageError):
        path = user_cache_path("ruleplay") / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, _checksum(made) + made)
    return made


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4, "big")


def _from_lark() -> tuple[Any, ...]:
    from lark.parsers.lalr_analysis import Shift

    made = parser()
    table = made.parser.parser.parser.parse_table
    literals = {t.name: t.pattern.value for t in made.terminals if t.pattern.type == "str"}
    patterns = {t.name: t.pattern.to_regexp() for t in made.terminals if t.name not in literals}
    numbers = {rule: number for number, rule in enumerate(made.rules)}
    symbols = {str(rule.origin.name): number for rule, number in numbers.items()}
    keys: dict[str, str | int] = {**literals, **symbols}
    rows = [
        {
            keys.get(name, str(name)): target if action is Shift else ~numbers[target]
            for name, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    rules = [
        (
            symbols[rule.origin.name],
            len(rule.expansion),
            str(rule.alias or rule.origin.name),
            _children(rule),
            bool(rule.options.expand1 and not rule.alias),
        )
        for rule in made.rules
    ]
    return (
        frozenset(map(str, literals.values())),
        {str(name): str(pattern) for name, pattern in patterns.items()},
        tuple(map(str, made.ignore_tokens)),
        list(map(marshal.dumps, rows)),
        rules,
        {start: (table.start_states[start], table.end_states[start]) for start in STARTS},
    )


def _children(rule: Any) -> tuple[tuple[int, int], ...]:
    children, symbols = [], iter(enumerate(rule.expansion))
    for absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if absent:
            children.append((ABSENT, 0))
            continue
        place, symbol = next(symbols)
        if not symbol.is_term:
            children.append((SPREAD if symbol.name.startswith("_") else KEEP, place))
        elif rule.options.keep_all_tokens or not symbol.filter_out:
            children.append((KEEP, place))
    return tuple(children)


@cache
def keywords() -> frozenset[str]:
    """Every word of the grammar."""
    return frozenset(filter(str.isalpha, tables().literals))


def is_plain_name(text: str) -> bool:
    """Whether a text is one name, and no keyword."""
    return text not in keywords() and re.fullmatch(tables().patterns["NAME"], text) is not None
