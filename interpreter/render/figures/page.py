"""A simulation as one page that needs nothing else."""

from typing import NamedTuple

from ruleplay.analysis.simulation.estimates import Distribution, bins
from ruleplay.render.figures import simulation, tables
from ruleplay.render.templating import render

_MOST_COLUMNS = 48
_MOST_LABELS = 8


class _Column(NamedTuple):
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
        lengths=found.turns and _columns(found.turns, found.turns.min, found.turns.max),
        scores=[(name, spread, _columns(spread, low, high)) for name, spread in report.scores()],
    )


def _columns(spread: Distribution, low: int, high: int) -> list[_Column]:
    found = bins(spread, _MOST_COLUMNS, low, high)
    width = found[0][1] - found[0][0] + 1
    every = next(step for step in (1, 2, 5, 10) if len(found) <= step * _MOST_LABELS)
    return [
        _Column(
            simulation.span_of(first, last), games, "" if first // width % every else str(first)
        )
        for first, last, games in found
    ]
