"""A solved game as text."""

import math
from collections.abc import Iterator

from ruleplay.analysis.solver.solution import Solution
from ruleplay.diagnostics.words import say
from ruleplay.render.columns import aligned
from ruleplay.runtime.game import Game

_DECIMALS = 9


def lines(game: Game, play: str, solution: Solution) -> Iterator[str]:
    """For a terminal."""
    title = (
        [game.title, say("figures/variant", name=game.variant)] if game.variant else [game.title]
    )
    players = say("figures/players", count=len(game.players))
    yield f"{', '.join(title)}: {players}, {say('figures/play', bot=play)}\n"
    wins = zip(game.players, solution.wins, strict=True)
    chances = [(say("figures/wins", name=name), chance) for name, chance in wins]
    others = {"draws": solution.draws, "losses": solution.losses, "endless": solution.endless}
    chances += [(say(f"figures/{key}"), chance) for key, chance in others.items() if chance]
    rows = [(label, _number(chance), f"{chance:7.2%}") for label, chance in chances]
    no_length = say("solution/infinite" if solution.endless else "figures/unknown")
    turns = no_length if solution.turns is None else _number(solution.turns)
    rows.append((say("solution/turns"), turns, ""))
    for name, score in zip(game.players, solution.scores or (), strict=False):
        rows.append((say("solution/score", name=name), _number(score), ""))
    yield from aligned(rows, "<>>")
    errors = {
        "chance": solution.error,
        "turns": solution.turns_error,
        "score": solution.scores_error,
    }
    bounds = (
        say(f"solution/error-of-{what}", bound=_rounded_up(bound))
        for what, bound in errors.items()
        if bound is not None
    )
    yield "\n" + say("solution/accuracy", count=solution.states, bounds=", ".join(bounds))
    if solution.turns is None and not solution.endless:
        yield say("solution/too-long")


def _number(value: float) -> str:
    """With an exponent where decimals would show digits that mean nothing."""
    return f"{value:z.{_DECIMALS}{'f' if abs(value) < 10**_DECIMALS else 'e'}}"


def _rounded_up(bound: float) -> str:
    return f"1e{math.ceil(math.log10(bound))}" if bound else "0"
