"""A solved game as text."""

import math
from collections.abc import Iterator
from operator import itemgetter

from ruleplay.analysis.solver.solution import Situation, Solution
from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.words import decimal, say
from ruleplay.render.columns import aligned
from ruleplay.runtime.game import Game

_DECIMALS = 9
_MOST_ROWS = 15
"""For each seat, unless the whole strategy is asked for."""


def lines(game: Game, play: str, solution: Solution, whole: bool = False) -> Iterator[str]:
    """For a terminal."""
    title = (
        [game.title, say("figures/variant", name=game.translate(game.variant))]
        if game.variant
        else [game.title]
    )
    players = say("figures/players", count=len(game.players))
    yield f"{', '.join(title)}: {players}, {say('figures/play', bot=play)}\n"
    wins = zip(game.players, solution.wins, strict=True)
    chances = [(say("figures/wins", name=name), chance) for name, chance in wins]
    others = {"draws": solution.draws, "losses": solution.losses, "endless": solution.endless}
    chances += [(say(f"figures/{key}"), chance) for key, chance in others.items() if chance]
    rows = [(label, _number(chance), decimal(chance, "7.2%")) for label, chance in chances]
    no_length = say("solution/infinite" if solution.endless else "figures/unknown")
    turns = no_length if solution.turns is None else _number(solution.turns)
    rows.append((say("solution/turns"), turns, ""))
    for name, score in zip(game.players, solution.scores or (), strict=False):
        rows.append((say("solution/score", name=name), _number(score), ""))
    yield from aligned(rows, "<>>")
    if solution.strategy is not None:
        for seat, name in enumerate(game.players):
            yield from _strategy(
                name, [row for row in solution.strategy if row.seat == seat], whole
            )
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
    if solution.exploitability is not None:
        yield say("solution/exploitability", bound=_rounded_up(solution.exploitability))


def _strategy(name: str, situations: list[Situation], whole: bool) -> Iterator[str]:
    """A situation has a line for each option that is taken. What is known comes last, since it
    can be far longer than a terminal is wide."""
    if not situations:
        return
    shown = situations
    if not whole and len(situations) > _MOST_ROWS:
        frequent = sorted(situations, key=lambda row: -round(row.chance, _DECIMALS))[:_MOST_ROWS]
        shown = [row for row in situations if row.chance and row in frequent]
    rows = [[say("solution/comes-up"), say("solution/takes"), "", say("solution/knows")]]
    for row in shown:
        taken = sorted(filter(itemgetter(1), row.options.items()), key=lambda pair: -pair[1])
        chance, knows = _percent(row.chance), "; ".join(row.knows) or say("solution/nothing")
        for option, share in taken:
            rows.append([chance, f"{row.decision}: {option}", _percent(share), knows])
            chance = knows = ""
    yield ""
    yield printable(say("solution/strategy", name=name))
    yield from aligned(rows, "><><")
    if len(shown) < len(situations):
        yield say("solution/more", count=len(situations) - len(shown))


def _percent(share: float) -> str:
    """Only what is impossible is 0, and only what is certain is 100."""
    if share in (0, 1):
        return f"{share:.0%}"
    return (
        "<" * (share < 0.001)
        + ">" * (share > 0.999)
        + decimal(min(max(share, 0.001), 0.999), ".1%")
    )


def _number(value: float) -> str:
    """With an exponent where decimals would show digits that mean nothing."""
    return decimal(value, f"z.{_DECIMALS}{'f' if abs(value) < 10**_DECIMALS else 'e'}")


def _rounded_up(bound: float) -> str:
    return f"1e{math.ceil(math.log10(bound))}" if bound else "0"
