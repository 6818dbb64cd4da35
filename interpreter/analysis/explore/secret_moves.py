"""What the table sees of a run of secret decisions, apart from whose they are and how many."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from ruleplay.analysis.explore.sights import Seen, Sight, Step
from ruleplay.machine.instructions import Op, State
from ruleplay.runtime.game import Game

_MOST_MOVES = 200


class Run(NamedTuple):
    """A move, and the secret decisions of others that follow it."""

    looks: Hashable
    """All else that a seat sees, up to the next input of another sort."""
    decisions: tuple[tuple[str, int], ...]
    """The name and the seat of each; a wide one has several."""
    inputs: tuple[int, ...]


def decides_in_secret(game: Game, state: State, seat: int) -> bool:
    """Whether another seat does so next."""
    stop = game.executor.stop(state)
    is_secret = stop.op is Op.DECIDE and game.compiled.sites[stop.data[0]].secret
    return is_secret and game.executor.args(state)[0] != seat


def runs_after(
    game: Game, sight: Sight, seat: int, move: Step, step: Callable[[State, int], Step | None]
) -> Iterator[Run]:
    """Some of the ways in which it can go on. They end at once if no secret decision is next."""
    waiting: list[tuple[tuple[Step, ...], tuple[Seen, ...]]] = [((move,), (sight.seen(move),))]
    known = {move.after}
    for _ in range(_MOST_MOVES):
        if not waiting:
            return
        moves, seen = waiting.pop()
        state = moves[-1].after
        if decides_in_secret(game, state, seat):
            for option in game.executor.options(state)[0][:_MOST_MOVES]:
                if (following := step(state, option)) and following.after not in known:
                    known.add(following.after)
                    waiting.append(((*moves, following), (*seen, sight.seen(following))))
            continue
        then = seen[-1].then
        looks = (
            seen[0].option,
            tuple(effect for one in seen for effect in (*one.effects, *one.glimpses)),
            sum(one.turns for one in moves),
            state[game.compiled.active_address],
            then._replace(options=None) if then else tuple(game.executor.args(state)),
        )
        decisions = tuple((one.then.name[1], one.then.concerns) for one in seen[:-1] if one.then)
        yield Run(looks, decisions, tuple(one.option for one in moves[1:]))
