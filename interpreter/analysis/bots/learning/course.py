"""What rules are learned from: nothing, the rules that they change, or an earlier version."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from ruleplay.analysis.bots.judgement.features import HASHED
from ruleplay.analysis.bots.learning import progress
from ruleplay.analysis.bots.learning.experience import Experience
from ruleplay.analysis.bots.learning.learner import edge_of, novice, rounds, tables_of
from ruleplay.analysis.bots.learning.shelf import Shelf
from ruleplay.analysis.bots.names import FULL_EFFORT
from ruleplay.analysis.native_cache import once
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.runtime.game import Game

_SHARE_AFTER_A_CHANGE = 1 / 3
_LEAST_KNOWN = 0.8
"""Of the features, and of the edge over random play. With less, a change was not small."""

Listener = Callable[[Experience], object]


def _known(game: Game) -> dict[tuple[int, int], Experience]:
    return once(game, "learned", dict)


def experience_of(
    game: Game, effort: int = FULL_EFFORT, seed: int = 0, listener: Listener | None = None
) -> Experience:
    """Learns, unless that has been done. A listener is shown how far it has come after each round,
    and may raise to end it."""
    known = _known(game)
    if (effort, seed) not in known:
        shelf = Shelf(game, effort, seed)
        if not (experience := shelf.get()):
            origins = _origins(game, shelf, effort, seed, listener)
            shelf.put(experience := learned(game, origins, effort, seed, listener))
        known[effort, seed] = experience
    return known[effort, seed]


def teach(game: Game, effort: int, seed: int, experience: Experience) -> None:
    """Spares a worker the learning."""
    if (effort, seed) not in _known(game):
        _known(game)[effort, seed] = experience.copy()


def learned(
    game: Game,
    origins: Iterator[Experience],
    effort: int,
    seed: int,
    listener: Listener | None = None,
) -> Experience:
    """Goes on from the first origin, if that still plays well. Nothing is stored."""
    experience, share = novice(game, seed), effort / FULL_EFFORT
    if origin := next(origins, None):
        carried = carried_over(game, origin, seed)
        if edge_of(game, carried) >= _LEAST_KNOWN * origin.edge - 0.05:
            experience, share = carried, share * _SHARE_AFTER_A_CHANGE
    practice = rounds(game, experience, seed, share)
    for experience in progress.watcher.get()(practice, experience.games > 0):  # noqa: B020
        if listener:
            listener(experience)
    return experience._replace(edge=edge_of(game, experience))


def carried_over(game: Game, origin: Experience, seed: int = 0) -> Experience:
    """What was learned under other rules, without any practice under these."""
    actor, critic, *_ = novice(game, seed)
    actor.take_over(origin.actor)
    critic.take_over(origin.critic)
    return origin._replace(actor=actor, critic=critic)


def _origins(
    game: Game, shelf: Shelf, effort: int, seed: int, listener: Listener | None
) -> Iterator[Experience]:
    """The base is learned first if need be, so that what comes of options and house rules does not
    depend on what happens to be stored."""
    if not game.stack[1:] and not game.setup.settings:
        yield from shelf.earlier_versions()
        return
    with suppress(RuleplayError):  # The base may lack the variant, or the seats.
        plain = game.setup._replace(settings={}, players=len(game.players))
        base = Game(game.stack[:1], plain)
        own, its = (tables_of(one).actor[HASHED:] for one in (game, base))
        if len(np.intersect1d(own, its)) >= _LEAST_KNOWN * max(len(own), len(its)):
            told = listener and (lambda so_far: listener(carried_over(game, so_far, seed)))
            yield experience_of(base, effort, seed, told)
