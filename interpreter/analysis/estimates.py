"""Figures from samples, with their confidence intervals."""

from collections import Counter
from math import sqrt
from statistics import NormalDist

from attrs import field, frozen

CONFIDENCE = 0.95
_ENOUGH_FOR_A_SERIES = 100


def quantile(comparisons: int = 1, games: int | None = None) -> float:
    """The standard errors within which all of so many figures lie together (Bonferroni).

    With `games`, Student's: for a standard error that was itself estimated from them.
    """
    level = 1 - (1 - CONFIDENCE) / (2 * max(1, comparisons))
    z = NormalDist().inv_cdf(level)
    if games is None:
        return z
    if games >= _ENOUGH_FOR_A_SERIES:  # Importing SciPy would take longer than most simulations.
        return z + (z**3 + z) / (4 * (games - 1))
    from scipy.special import stdtrit

    return float(stdtrit(games - 1, level))


@frozen
class Share:
    """So many games of all."""

    count: int
    games: int

    def __float__(self) -> float:
        return self.value

    @property
    def value(self) -> float:
        """From 0 to 1."""
        return self.count / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95 %. It stays honest for rare outcomes."""
        z, count, games = quantile(), self.count, self.games
        middle, half = count + z * z / 2, z * sqrt(count * (games - count) / games + z * z / 4)
        low, high = (middle - half) / (games + z * z), (middle + half) / (games + z * z)
        return low if count else 0.0, high if count < games else 1.0


@frozen
class Distribution:
    """A number that each of some games had, such as its length. There is at least one game."""

    mean: float
    sd: float
    """The standard deviation; 0 for a single game."""
    min: int
    max: int
    counts: dict[int, int] = field(repr=False)
    """How many games had each value, in the order of the values."""
    step: int = 1
    """Of very many different values, `counts` has each rounded down to a multiple of this."""

    @property
    def games(self) -> int:
        """How many there are."""
        return sum(self.counts.values())

    @property
    def interval(self) -> tuple[float, float] | None:
        """Of the mean, at 95 %; None for a single game."""
        games = self.games
        if games == 1:
            return None
        half = quantile(games=games) * self.sd / sqrt(games)
        return self.mean - half, self.mean + half

    def percentile(self, percent: int) -> int:
        """The least value that so many percent of the games do not exceed."""
        needed, passed = percent * self.games, 0
        for value, count in self.counts.items():
            passed += 100 * count
            if passed >= needed:
                return max(value, self.min)
        raise ValueError(f"There is no percentile {percent}.")


def bins(spread: Distribution, most: int, low: int, high: int) -> list[tuple[int, int, int]]:
    """(first value, last value, games) for bins of one round width, empty ones included."""
    widths = (spread.step * digit * 10**power for power in range(20) for digit in (1, 2, 5))
    width = next(width for width in widths if high // width - low // width < most)
    games = Counter[int]()
    for value, count in spread.counts.items():
        games[value // width] += count
    places = range(low // width, high // width + 1)
    return [(place * width, (place + 1) * width - 1, games[place]) for place in places]
