"""A verdict as one page that needs nothing else."""

from collections.abc import Iterable
from typing import NamedTuple

from ruleplay.analysis.balance.stakes import Estimate
from ruleplay.render.figures import simulation, tables
from ruleplay.render.figures.balance import Report
from ruleplay.render.figures.page import columns_of
from ruleplay.render.templating import render


class _Axis(NamedTuple):
    """It has 0 somewhere between its ends."""

    low: float
    high: float

    def span(self, one: float, other: float) -> str:
        """CSS for the stretch between two values."""
        left, right = (
            100 * (end - self.low) / (self.high - self.low) for end in sorted((one, other))
        )
        return f"left:{left:.2f}%;width:{right - left:.2f}%"


def _axis(estimates: Iterable[Estimate | None], least: float) -> _Axis:
    ends = [end for one in estimates if one for end in one]
    return _Axis(min([-least, *ends]), max([least, *ends]))


def page(report: Report) -> str:
    """The HTML text."""
    figures = report.figures
    turns, edges = figures.outcomes.turns, figures.seats.edges if figures.seats else ()
    reach = max(map(abs, _axis(edges, 0.1 * figures.unit)))
    effects = (found for one in figures.choices for found in (one.forced, one.banned))
    return render(
        "balance.html",
        percent=tables.percent,
        mean_cells=simulation.mean_cells,
        share_cells=simulation.share_cells,
        columns_of=columns_of,
        report=report,
        figures=figures,
        title=report.match.game.title,
        conditions=tables.conditions(report.match),
        turns=turns,
        edge_axis=_Axis(-reach, reach),
        choice_axis=_axis(effects, 0.02 * figures.unit),
    )
