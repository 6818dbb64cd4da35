"""Many games, and what they come to."""

import time
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Literal

from attrs import evolve, field, frozen

from ruleplay.analysis import native_cache
from ruleplay.analysis.simulation.batches import Crew, Progress
from ruleplay.analysis.simulation.estimates import Distribution, Share
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.simulation.outcomes import outcomes_of
from ruleplay.analysis.simulation.tally import Tally
from ruleplay.diagnostics.limits import MOST_GAMES
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.machine.results import ENDING, UNFINISHED, WINNERS
from ruleplay.runtime.arguments import whole_number
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play

_FEW_GAMES = 100_000


@frozen
class Simulation:
    """What some games came to. Tuples have an entry for each seat."""

    games: int
    wins: tuple[Share, ...]
    """A shared win counts for each winner."""
    draws: Share
    losses: Share
    """The games that all lost together."""
    unfinished: Share
    turns: Distribution | None
    """Of the finished games, with any turns already played; None if no game finished."""
    scores: tuple[Distribution, ...] | None
    """Of the finished games; None if no game ended with scores."""
    events: dict[str, float]
    """How often each event fires in a game, on average."""
    landings: dict[str, float]
    """How often a move ends on each field in a game, on average."""
    games_per_second: float = field(eq=False)
    """Compiling and solving are not counted."""
    sole_wins: tuple[Share, ...] = ()
    shared_wins: tuple[Share, ...] = ()
    places: tuple[tuple[Share, ...], ...] = ()
    """For each seat, from the first place to the last. A game that all lose has none."""
    team_wins: dict[str, Share] = field(factory=dict)
    by_bot: dict[str, Share] = field(factory=dict)
    """With `rotate`, the games that each bot won, in whichever of its seats."""


@frozen
class Skill:
    """How a bot does against random players, when it takes each seat equally often."""

    bot: str
    wins: Share
    by_seat: tuple[Share, ...]
    unfinished: Share


def simulate(
    position: Game | Play,
    games: int = 10_000,
    *,
    seed: int = 0,
    bots: str | Sequence[str] = "random",
    rotate: bool = False,
    seat: int | None = None,
    max_turns: int = DEFAULT_MAX_TURNS,
    engine: Literal["native", "python"] = "native",
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Plays a game from its start, or a play from where it stands, with the indices from 0 on.

    With `rotate`, every bot moves one seat on from each game to the next. With a `seat`, each game
    goes on from a guess at the secrets that this seat does not know.
    The result does not depend on `engine`, `workers` or `executor`. Raises `GameFault` for the
    first game in which the rules break down; its `play.index` says which that is.
    """
    crew = Crew.of(executor, workers, progress)
    match = Match.of(position, bots, seed, max_turns, engine).as_known_by(seat)
    return simulation_of(match.rotated() if rotate else match, games, crew)


def simulation_of(match: Match, games: int, crew: Crew) -> Simulation:
    """`simulate`, for arguments that are bundled already."""
    games = whole_number("games", games, 1, MOST_GAMES)
    match = evolve(match, quick=games <= _FEW_GAMES)
    match.prepare()
    tally, began = Tally(), time.perf_counter()

    def take(result: tuple[Tally, int | None]) -> None:
        if result[1] is not None:
            match.fail(result[1])
        tally.add(result[0])

    crew.run(partial(_tallied, match), games, match.native, take)
    rate = games / max(time.perf_counter() - began, 1e-9)
    events, fields = native_cache.event_names(match.game), native_cache.field_names(match.game)
    found, seats = outcomes_of(match, tally), range(len(match.game.players))
    return Simulation(
        games=games,
        wins=found.wins,
        draws=found.draws,
        losses=found.losses,
        unfinished=found.unfinished,
        turns=found.turns,
        scores=found.scores or None,
        team_wins=found.team_wins,
        events={name: tally.notes[place] / games for place, name in enumerate(events)},
        landings={name: tally.notes[at] / games for at, name in enumerate(fields, len(events))},
        games_per_second=rate,
        sole_wins=tuple(Share(tally.winners[1 << seat], games) for seat in seats),
        shared_wins=tuple(
            Share(tally.wins(seat) - tally.winners[1 << seat], games) for seat in seats
        ),
        places=tuple(
            tuple(Share(tally.places[seat, ahead + 1], games) for ahead in seats) for seat in seats
        ),
        by_bot={
            bot: Share(tally.bot_wins[bot], games) for bot in match.lineups[0] if match.rotates
        },
    )


def _tallied(match: Match, games: range) -> tuple[Tally, int | None]:
    """The sums, and the index of a game that broke down."""
    played = match.play(games)
    tally = Tally.of(played, match.game.compiled.scoring)
    if match.rotates:
        tally.count_bots(played, match.lineups, games.start)
    return tally, games[tally.games] if tally.games < len(games) else None


def whole_rounds(games: int, seats: int) -> int:
    """The fewest games from `games` on in which each seat can be taken equally often."""
    return -(-games // seats) * seats


def skill_of(match: Match, bot: str, games: int, crew: Crew) -> Skill:
    """In game i the bot has seat i, counted round the table."""
    match, seats = match.against_random(bot), len(match.game.players)
    match.prepare()
    games, wins, unfinished = whole_rounds(games, seats), [0] * seats, 0

    def take(result: tuple[range, list[int], int]) -> None:
        nonlocal unfinished
        batch, winners, stopped = result
        if len(winners) < len(batch):
            match.fail(batch[len(winners)])
        unfinished += stopped
        for index, won in zip(batch, winners, strict=True):
            wins[index % seats] += won >> index % seats & 1

    crew.run(partial(_winners, match), games, match.native, take)
    by_seat = tuple(Share(won, games // seats) for won in wins)
    return Skill(bot, Share(sum(wins), games), by_seat, Share(unfinished, games))


def _winners(match: Match, games: range) -> tuple[range, list[int], int]:
    """With the number of unfinished games."""
    results = match.play(games).results
    return games, results[WINNERS].tolist(), int((results[ENDING] == UNFINISHED).sum())
