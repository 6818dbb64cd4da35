"""Reads what `tune` is to vary and what is wished, in the ways that people type them."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from ruleplay.cli.flags import parse_value
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say

if TYPE_CHECKING:
    from ruleplay.analysis.tuning.space import Wanted
    from ruleplay.runtime.game import Game

_TO = r"\s*(?:-|\u2013|\.\.|to)\s*"
_DECIMAL = r"([0-9]{1,12}(?:[.,][0-9]{1,2})?)"
"""With three digits, the mark could be one of thousands."""
_WHOLE = r"(-?[0-9]{1,12})"


def decimal(_ctx: click.Context, _flag: click.Parameter, text: str | None) -> float | None:
    """`2`, `1.5`, `1,5` or `2 %`."""
    if text is None:
        return None
    if not (found := re.fullmatch(rf"{_DECIMAL}\s*%?", text.strip())):
        raise click.BadParameter(say("tune/points", text=text))
    return float(found[1].replace(",", "."))


def ends(
    _ctx: click.Context, _flag: click.Parameter, text: str | None
) -> tuple[float, float] | None:
    """`20-30`, `20..30` or `20 to 30`."""
    if text is None:
        return None
    if not (found := re.fullmatch(_DECIMAL + _TO + _DECIMAL, text.strip())):
        raise click.BadParameter(say("tune/ends", text=text))
    low, high = (float(end.replace(",", ".")) for end in found.groups())
    if low > high:
        raise click.BadParameter(say("tune/backwards", low=found[2], high=found[1]))
    return low, high


def wanted(game: "Game", texts: Iterable[str]) -> dict[str, "Wanted"]:
    """Each text names one thing or several, with commas or spaces between them."""
    from ruleplay.analysis.tuning.space import matching, option_names
    from ruleplay.analysis.variations import values_given

    # After values, the next name is one with values of its own, a pattern or one that is known.
    known = "|".join(map(re.escape, [*option_names(game), "all"]))
    next_name = rf"[,\s]+(?=[\w.*]+\s*=|[\w.]*\*|(?:{known})(?:[,\s]|$))"
    found: dict[str, Wanted] = {}
    for text in texts:
        for part in re.split(next_name, Source("--vary", text).text):
            names, equals, rest = part.partition("=")
            for name in names.replace(",", " ").split() or [names]:
                options = matching(game, name)
                if not equals:
                    found |= {name: found.get(name) for name in options}
                    continue
                for name, option in options.items():
                    given = _range(rest) or values_given(option, parse_value(rest, "--vary"))
                    earlier = found.get(name)
                    found[name] = [*earlier, *given] if isinstance(earlier, list) else given
    return found


def _range(text: str) -> range | None:
    if not (found := re.fullmatch(_WHOLE + _TO + _WHOLE, text.strip())):
        return None
    low, high = map(int, found.groups())
    if low > high:
        raise click.BadParameter(say("tune/backwards", low=high, high=low), param_hint="--vary")
    return range(low, high + 1)
