"""What a seat's guesses at the secrets cost along random games, and how often there is none."""

import time
from collections.abc import Iterator

import ruleplay
from benchmarks.measure import print_table
from ruleplay.analysis.bots.belief import Belief
from ruleplay.runtime.audiences import has_secrets
from ruleplay.sources.loader import shipped_games

GAMES, GUESSES, MOST_TURNS = 12, 32, 200


def decisions(game: ruleplay.Game, index: int) -> Iterator[tuple[float, bool]]:
    """For each decision of one seat, the CPU seconds and whether there was a guess."""
    seat = index % len(game.players)
    play, belief = game.start(0, index, MOST_TURNS), Belief(game, seat)
    while waiting := play.next:
        if isinstance(waiting, ruleplay.Decision) and waiting.seat == seat:
            began = time.process_time()
            found = belief.states(play, GUESSES)
            yield time.process_time() - began, bool(found)
        play.step()


def rows() -> Iterator[list[str]]:
    """A row for each game with secrets and decisions."""
    for name in shipped_games():
        game = ruleplay.load(name)
        if not has_secrets(game.compiled) or not [*decisions(game, GAMES)]:  # That compiles.
            continue
        measured = [one for index in range(GAMES) for one in decisions(game, index)]
        times = sorted(1000 * seconds for seconds, _ in measured)
        spread = times[len(times) // 2], sum(times) / len(times), times[-1]
        lacking = sum(not found for _, found in measured)
        yield [f"`{name}`", f"{len(times):,}", *(f"{one:,.1f}" for one in spread), str(lacking)]


if __name__ == "__main__":
    print_table(["Game", "Decisions", "Median ms", "Mean ms", "Longest ms", "No guess"], rows())
