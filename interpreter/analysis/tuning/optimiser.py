"""Optuna proposes settings where there are too many to try all."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import inf

from ruleplay.analysis.tuning.space import Point, Space

_WEIGHT_OF_SIZE = 0.1
"""The largest change there is counts like a miss of so much, which draws the search inwards."""
_AT_RANDOM = 15
"""What is known lies near the rules as they are, so the first proposals go anywhere."""


class Optimiser:
    """A tree-structured Parzen estimator. It goes only by the seed and by what it is told."""

    def __init__(self, space: Space, seed: int, known: Mapping[Point, float | None]) -> None:
        from optuna import create_study, create_trial, distributions, samplers

        self._space = space
        self._largest = sum(max(map(axis.steps, range(len(axis.values)))) for axis in space.axes)
        self._axes: dict[str, distributions.BaseDistribution] = {
            str(number): distributions.IntDistribution(0, len(axis.values) - 1)
            if axis.is_ordered
            else distributions.CategoricalDistribution(range(len(axis.values)))
            for number, axis in enumerate(space.axes)
        }
        with _quiet():
            sampler = samplers.TPESampler(
                seed=seed % 2**32, multivariate=True, n_startup_trials=len(known) + _AT_RANDOM
            )
            self._study = create_study(sampler=sampler)
        for point, miss in known.items():
            places, loss = dict(zip(self._axes, point, strict=True)), self._loss(point, miss)
            self._study.add_trial(create_trial(params=places, distributions=self._axes, value=loss))

    def ask(self) -> Point:
        """The next setting."""
        with _quiet():
            self._trial = self._study.ask(self._axes)
        self._point: Point = tuple(int(self._trial.params[name]) for name in self._axes)
        return self._point

    def tell(self, miss: float | None) -> None:
        """What came of that. None is a setting that cannot be played."""
        with _quiet():
            self._study.tell(self._trial, self._loss(self._point, miss))

    def _loss(self, point: Point, miss: float | None) -> float:
        if miss is None:
            return inf
        return miss + _WEIGHT_OF_SIZE * self._space.size(point)[0] / self._largest


@contextmanager
def _quiet() -> Iterator[None]:
    """Only for the while, since the caller may use Optuna too."""
    from optuna import exceptions, logging

    before = logging.get_verbosity()
    logging.set_verbosity(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", exceptions.ExperimentalWarning)
            yield
    finally:
        logging.set_verbosity(before)
