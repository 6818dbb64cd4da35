"""Figures from samples, with their confidence intervals."""

from collections import Counter
from enum import StrEnum
from math import sqrt
from statistics import NormalDist

from attrs import field, frozen

CONFIDENCE = 0.95
_ENOUGH_FOR_A_SERIES = 100
_FEWEST_IN_A_LONG_TAIL, _FEWEST_IN_A_SHORT_TAIL = 25, 5
"""Games over the squared skewness: for a rare prize, that is how many games won it. The first is
Cochran's rule."""
_SKEWNESS_OF_A_LONG_TAIL = 3
"""The lengths of ordinary games stay below it."""


class Doubt(StrEnum):
    """Why a mean tells less than it seems to."""

    CONSTANT = "constant"
    SKEWED = "skewed"
    CUT_OFF = "cut-off"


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
class Moments:
    """Sums of the powers of a number that each of some games had. There is at least one game."""

    games: int
    total: int
    squares: int
    cubes: int
    min: int
    max: int

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(
            self.games + other.games,
            self.total + other.total,
            self.squares + other.squares,
            self.cubes + other.cubes,
            min(self.min, other.min),
            max(self.max, other.max),
        )

    @property
    def mean(self) -> float:
        """Of the games."""
        return self.total / self.games

    @property
    def sd(self) -> float:
        """The standard deviation; 0 for a single game."""
        return sqrt(self._scatter / (self.games * max(1, self.games - 1)))

    @property
    def doubt(self) -> Doubt | None:
        """If there is one, games that are too rare for the sample may well decide the mean."""
        if self.min == self.max:
            return Doubt.CONSTANT
        is_long = abs(self._skewness) > _SKEWNESS_OF_A_LONG_TAIL
        fewest = _FEWEST_IN_A_LONG_TAIL if is_long else _FEWEST_IN_A_SHORT_TAIL
        return Doubt.SKEWED if self.games < fewest * self._skewness**2 else None

    def interval(self, limits: tuple[int, int], comparisons: int = 1) -> tuple[float, float]:
        """Of the mean of a number that cannot leave the limits.

        As in Wilson's interval, the variance grows with the distance from the sample's mean, by
        `pull` for each unit: that is how far out the games lie that the sample has too few of.
        The skewness estimates it, and without any this is Student's interval. In doubt, they are
        taken to lie at the limits.
        """
        (low, high), games, mean = limits, self.games, self.mean
        if games == 1:
            return float(low), float(high)
        t, lean = quantile(comparisons, games), self._skewness * self.sd

        def reach(pull: float) -> float:
            shift = t * t * max(0, pull) / (2 * games)
            return shift + sqrt(shift**2 + (t * self.sd) ** 2 / games)

        down, up = (mean - low, high - mean) if self.doubt else (-lean, lean)
        return max(float(low), mean - reach(down)), min(float(high), mean + reach(up))

    @property
    def _scatter(self) -> int:
        return self.games * self.squares - self.total**2

    @property
    def _skewness(self) -> float:
        games, total = self.games, self.total
        third = games**2 * self.cubes - 3 * games * total * self.squares + 2 * total**3
        return third and third / sqrt(self._scatter) ** 3


@frozen
class Distribution:
    """A number that each of some games had, such as its length. There is at least one game."""

    mean: float
    sd: float
    """The standard deviation; 0 for a single game."""
    min: int
    max: int
    interval: tuple[float, float]
    """Of the mean, at 95 %."""
    doubt: Doubt | None
    """If there is one, the interval comes from the range that the rules allow."""
    cut_off: bool
    """Whether unfinished games are left out, so that it is not the mean of the whole game."""
    counts: dict[int, int] = field(repr=False)
    """How many games had each value, in the order of the values."""
    step: int = 1
    """Of very many different values, `counts` has each rounded down to a multiple of this."""

    @property
    def games(self) -> int:
        """How many there are."""
        return sum(self.counts.values())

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
