"""Numbers and tables, for a terminal and for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import reduce
from math import floor, log10
from pathlib import PurePath

from ruleplay.analysis.simulation.estimates import Share
from ruleplay.analysis.simulation.matches import Match
from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.words import decimal, decimal_sign, has_wording, number, say
from ruleplay.render.columns import folded
from ruleplay.runtime.play import Play

Cell = str | int | float | None

_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def decimals(interval: tuple[float, float] | None, fewest: int = 1) -> int:
    """Enough to show how wide an interval is."""
    width = interval[1] - interval[0] if interval else 0
    return min(6, max(fewest, -floor(log10(width / 2)))) if width > 0 else fewest


def average(value: float) -> str:
    """A mean count, which may be tiny without being 0."""
    if value >= 0.1 or not value:
        return number(value, 2)
    return decimal(value, f".{1 - floor(log10(value))}f")


def exceptions(games: int) -> str:
    """The percentage that may differ from so many games that were all alike."""
    return average(100 * Share(0, games).interval[1])


def percent(share: float, places: int = 1) -> str:
    """`12.5 %`."""
    return say("figures/percent", number=decimal(100 * share, f".{places}f"))


def between(low: object, high: object) -> str:
    """`3 to 5`."""
    return say("figures/range", low=low, high=high)


def paragraph(text: str) -> str:
    """For a terminal, after a blank line."""
    return "\n" + folded(text)


def conditions(match: Match) -> list[str]:
    """Whatever sets a match apart from its plain game."""
    game, bots = match.game, match.lineups[0]
    compiled = game.compiled
    found = [say("figures/variant", name=compiled.words.name(game.variant))] if game.variant else []
    found += [
        say("conditions/with", name=PurePath(file.source.name).stem)
        for file in compiled.tree.files[1:]
    ]
    found += [
        f"{name} = {option.text}"
        for name, option in compiled.options.items()
        if option.words != option.default
    ]
    found.append(say("figures/players", count=len(game.players)))
    if isinstance(match.start, Play) and match.start.result:
        found.append(say("conditions/over"))
    elif isinstance(match.start, Play):
        found.append(
            say(
                "conditions/turn" if match.start.turns else "conditions/set-up",
                turn=match.start.turns,
            )
        )
    found += [play_of(bots), *[say("conditions/rotated")] * match.rotates]
    return [*found, say("conditions/seed", seed=match.seed)]


def play_of(bots: Sequence[str]) -> str:
    """`random play`, `mcts against random`."""
    if len(set(bots)) == 1:
        return say("figures/play", bot=bots[0])
    return reduce(lambda one, other: say("conditions/against", one=one, other=other), bots)


def term(word: Cell) -> Cell:
    """A word of ours in a spreadsheet, such as a heading. The English one is that of the JSON."""
    return say(f"csv/{word}") if has_wording(f"csv/{word}") else word


def csv_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    buffer = io.StringIO()
    # Where numbers have a comma, spreadsheets expect a semicolon between cells.
    between_cells = ";" if decimal_sign() == "," else ","
    writer = csv.writer(buffer, delimiter=between_cells, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_inert, row) for row in rows)
    return buffer.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


class _Decimal(float):
    """`csv` writes it without quotes, as a number."""

    def __str__(self) -> str:
        return decimal(float(self))

    __repr__ = __str__


def _inert(cell: Cell) -> Cell:
    if isinstance(cell, StrEnum):
        return term(cell.value)
    if isinstance(cell, float):
        return _Decimal(cell)
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(_FORMULA_STARTS) + printable(cell)
