"""Numbers and tables, for a terminal and for a spreadsheet."""

import csv
import io
import textwrap
from collections.abc import Iterable, Sequence
from math import floor, log10
from pathlib import PurePath

from ruleplay.analysis.simulation.estimates import Share
from ruleplay.analysis.simulation.matches import Match
from ruleplay.diagnostics.record import counted
from ruleplay.diagnostics.report import printable
from ruleplay.runtime.play import Play

Cell = str | int | float | None

TOO_SKEWED = (
    "Too skewed: a few games decide the mean, so its interval allows for any value that the rules "
    "do. More --games narrow it; for a score, so does declaring a narrower range."
)

_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def decimals(interval: tuple[float, float] | None, fewest: int = 1) -> int:
    """Enough to show how wide an interval is."""
    width = interval[1] - interval[0] if interval else 0
    return min(6, max(fewest, -floor(log10(width / 2)))) if width > 0 else fewest


def average(value: float) -> str:
    """A mean count, which may be tiny without being 0."""
    return f"{value:,.2f}" if value >= 0.1 or not value else f"{value:.{1 - floor(log10(value))}f}"


def exceptions(games: int) -> str:
    """What so many games that were all alike leave open."""
    share = average(100 * Share(0, games).interval[1])
    return f"up to {share} % of all games may still differ, by any amount"


def paragraph(text: str) -> str:
    """For a terminal, after a blank line."""
    return "\n" + textwrap.fill(text, 96, break_on_hyphens=False, break_long_words=False)


def conditions(match: Match) -> list[str]:
    """Whatever sets a match apart from its plain game."""
    game, bots = match.game, match.lineups[0]
    compiled = game.compiled
    found = [f"variant {game.variant}"] if game.variant else []
    found += [f"with {PurePath(layer.source.name).stem}" for layer in compiled.rules.stack[1:]]
    found += [
        f"{name} = {option.text}"
        for name, option in compiled.options.items()
        if option.words != option.default
    ]
    found.append(counted(len(game.players), "player"))
    if isinstance(match.start, Play) and match.start.result:
        found.append("from a game that is already over")
    elif isinstance(match.start, Play):
        found.append(f"from turn {match.start.turns}" if match.start.turns else "from the set-up")
    return [*found, play_of(bots), f"seed {match.seed}"]


def play_of(bots: Sequence[str]) -> str:
    """`random play`, `mcts against random`."""
    return f"{bots[0]} play" if len(set(bots)) == 1 else " against ".join(bots)


def csv_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return buffer.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def _inert(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(_FORMULA_STARTS) + printable(cell)
