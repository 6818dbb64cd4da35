"""Amounts of what is at stake, as phrases."""

from math import floor, log10

from ruleplay.analysis.balance.figures import Figures
from ruleplay.analysis.balance.stakes import Stake
from ruleplay.diagnostics.words import Phrase, number


def percent(share: float) -> Phrase:
    """A whole number, unless that would pass for all or none."""
    is_near_an_end = 0 < share < 0.0095 or 0.9905 < share < 1
    value = min(max(100 * share, 0.1), 99.9) if is_near_an_end else 100 * share
    return Phrase("figures/percent", number=number(value, int(is_near_an_end)))


def scale(figures: Figures) -> tuple[int, int]:
    """The factor from the stake to points, and the decimals that show a hundredth of a unit."""
    if figures.stake is not Stake.SCORE:
        return 100, 0
    return 1, max(0, 2 - floor(log10(figures.unit * 2)))


def points(figures: Figures, amount: float) -> Phrase:
    """The size of a gain or a loss."""
    factor, decimals = scale(figures)
    text = number(abs(amount) * factor, decimals)
    return Phrase(f"stake/{figures.stake}", number=text, count=1 if text == "1" else 2)
