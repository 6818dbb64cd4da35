"""The value of a zero-sum game for two, by Koller, Megiddo and von Stengel's linear programme.

It shares no code with `ruleplay solve`, which the table sets beside it.
It knows a game only through the API, and an information set is a seat's view. So the value is
right only if each seat sees all that it should, and no more.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import optimize, sparse

import ruleplay
from benchmarks.measure import RULEPLAY, print_table, run


class Sequences:
    """One seat's sequences of choices. Number 0 is the empty one."""

    def __init__(self) -> None:
        self.count = 1
        self.information_sets: dict[object, tuple[int, range]] = {}
        """For each view: the sequence that leads to it, and one for each of its options."""

    def extend(self, sequence: int, view: ruleplay.View) -> range:
        """The sequences that follow one, by each option of a view."""
        key = view.history, tuple(view.values.items()), view.options
        if key not in self.information_sets:
            following = range(self.count, self.count + len(view.options))
            self.information_sets[key], self.count = (sequence, following), following.stop
        known, following = self.information_sets[key]
        assert known == sequence, "a seat has forgotten a choice of its own"
        return following

    def constraints(self) -> tuple[Any, Any]:
        """The empty sequence has weight 1, and any other's is shared among those that follow."""
        matrix = sparse.lil_matrix((1 + len(self.information_sets), self.count))
        matrix[0, 0] = 1
        for row, (sequence, following) in enumerate(self.information_sets.values(), 1):
            matrix[row, sequence] = -1
            matrix[row, following.start : following.stop] = 1
        return matrix, np.eye(1, matrix.shape[0])[0]


def solve(
    game: ruleplay.Game, payoff: Callable[[ruleplay.Result], float]
) -> tuple[float, list[int]]:
    """The first seat's payoff with best play, and each seat's number of information sets."""
    seats = Sequences(), Sequences()
    payoffs = defaultdict[tuple[int, int], float](float)

    def walk(play: ruleplay.Play, chance: float, sequences: tuple[int, int]) -> None:
        waiting = play.next
        if waiting is None:
            assert play.result
            payoffs[sequences] += chance * payoff(play.result)
        elif isinstance(waiting, ruleplay.Chance):
            for outcome, probability in zip(waiting.outcomes, waiting.probabilities, strict=True):
                walk(_after(play, outcome), chance * probability, sequences)
        else:
            seat = waiting.seat
            following = seats[seat].extend(sequences[seat], play.view(seat))
            for option, sequence in zip(waiting.options, following, strict=True):
                longer = (sequences[0], sequence) if seat else (sequence, sequences[1])
                walk(_after(play, option), chance, longer)

    walk(game.start(), 1.0, (0, 0))
    (ours, our_sums), (theirs, their_sums) = (seat.constraints() for seat in seats)
    places = tuple(zip(*payoffs, strict=True))
    matrix = sparse.coo_matrix((list(payoffs.values()), places), [seat.count for seat in seats])
    # The variables are our sequences' weights, and then the dual of their best answer.
    weights, duals = seats[0].count, len(their_sums)
    found = optimize.linprog(
        np.concatenate([np.zeros(weights), -their_sums]),
        A_ub=sparse.hstack([-matrix.T, theirs.T]),
        b_ub=np.zeros(seats[1].count),
        A_eq=sparse.hstack([ours, sparse.coo_matrix((len(our_sums), duals))]),
        b_eq=our_sums,
        bounds=[(0, None)] * weights + [(None, None)] * duals,
    )
    assert found.success
    return -found.fun, [len(seat.information_sets) for seat in seats]


def _after(play: ruleplay.Play, value: Any) -> ruleplay.Play:
    play = play.copy()
    play.apply(value)
    return play


def first_score(result: ruleplay.Result) -> float:
    """The payoff in a game for chips."""
    assert result.scores
    return result.scores[0]


def first_wins(result: ruleplay.Result) -> float:
    """The payoff in a game without draws."""
    return result.winners == (0,)


def rows() -> Iterator[list[str]]:
    """A row for each game."""
    for title, name, options, key, known in (
        ("Kuhn poker, chips", "kuhn-poker", {}, "scores", -1 / 18),
        ("Leduc poker, chips", "leduc-poker", {}, "scores", -0.085606424),
        ("Liar's dice, one die each, wins", "liars-dice", {"dice_each": 1}, "wins", 251 / 516),
    ):
        flags = [f"--set={option}={value}" for option, value in options.items()]
        process = run([*RULEPLAY, "solve", name, *flags, "--play=best", "--json"])
        found = json.loads(process.output)
        payoff = first_score if key == "scores" else first_wins
        separate, information_sets = solve(ruleplay.load(name, options=options), payoff)
        values = found[key][0], separate, known
        if max(values) - min(values) > 1e-9:
            sys.exit(f"The values of {name} differ: {values}")
        row = [title, f"{sum(information_sets):,}", *(f"{value:.9f}" for value in values)]
        row.append(f"{found['exploitability']:.0e}")
        yield [*row, f"{process.cpu_seconds:.1f}", f"{process.mebibytes:.0f}"]


if __name__ == "__main__":
    header = ["Game", "Information sets", "`solve`", "Separate", "Known", "Exploitability"]
    print_table([*header, "CPU seconds", "MiB"], rows())
