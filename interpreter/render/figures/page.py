"""A simulation as one page that needs nothing else."""

from typing import NamedTuple

from ruleplay.analysis.simulation.estimates import Distribution, bins
from ruleplay.render.figures import simulation, tables
from ruleplay.render.templating import render

_MOST_COLUMNS = 48
_MOST_LABELS = 8


class Column(NamedTuple):
    """Of a histogram."""

    span: str
    games: int
    label: str
    """Under the axis; most have none."""


def page(report: simulation.Report) -> str:
    """The HTML text."""
    found = report.simulation
    scores = found.scores or ()
    # All seats' scores share one axis, so that they can be compared by eye.
    low, high = min((s.min for s in scores), default=0), max((s.max for s in scores), default=0)
    return render(
        "simulation.html",
        average=tables.average,
        percent=tables.percent,
        mean_cells=simulation.mean_cells,
        share_cells=simulation.share_cells,
        report=report,
        found=found,
        title=report.match.game.title,
        conditions=tables.conditions(report.match),
        lengths=found.turns and columns_of(found.turns, found.turns.min, found.turns.max),
        scores=[(name, spread, columns_of(spread, low, high)) for name, spread in report.scores()],
    )


def columns_of(spread: Distribution, low: int, high: int) -> list[Column]:
    """Those from one value to another."""
    found = bins(spread, _MOST_COLUMNS, low, high)
    width = found[0][1] - found[0][0] + 1
    every = next(step for step in (1, 2, 5, 10) if len(found) <= step * _MOST_LABELS)
    return [
        Column(simulation.span_of(first, last), games, "" if first // width % every else str(first))
        for first, last, games in found
    ]
