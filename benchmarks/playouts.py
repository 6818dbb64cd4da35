"""Random playouts on one thread, beside C written by hand and OpenSpiel's C++."""

import json
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

import pyspiel

import ruleplay
from benchmarks.measure import in_turns, print_table, run, verdict
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.machine.native.playouts import Playouts

Rate = Callable[[], float]

_SECONDS = 0.4
_ROUNDS = 7


def rate_of(play: Callable[[int], object]) -> Rate:
    """Games a CPU second, in batches that are long enough to hide the cost of a call."""

    def seconds(games: int) -> float:
        began = time.thread_time()
        play(games)
        return time.thread_time() - began

    batch = 1
    while seconds(batch) < _SECONDS / 20:
        batch *= 2

    def rate() -> float:
        games, spent = 0, 0.0
        while spent < _SECONDS:
            games, spent = games + batch, spent + seconds(batch)
        return games / spent

    return rate


def ours(game: ruleplay.Game) -> Rate:
    """Each game's ending, winners, length and scores are written out. Events are not counted."""
    playouts, seeds = Playouts(game.compiled.program, {}), count()
    return rate_of(lambda games: playouts.play(next(seeds), range(games), DEFAULT_MAX_TURNS))


def open_spiel(name: str) -> Rate:
    """A search of one simulation does nothing but play random games from its root, inside C++."""
    game, seeds = pyspiel.load_game(name), random.Random(1)
    root = game.new_initial_state()
    # OpenSpiel's search crashes on a root that is a deal, so its games are spared the first ones.
    while root.is_chance_node():
        root.apply_action(seeds.choice(root.legal_actions()))

    def play(games: int) -> None:
        evaluator = pyspiel.RandomRolloutEvaluator(games, seeds.getrandbits(31))
        bot = pyspiel.MCTSBot(game, evaluator, 1.0, 1, 100, False, 0, False)
        bot.mcts_search(root)

    return rate_of(play)


def by_hand(folder: Path, players: int) -> Rate:
    """safiras.c, optimised for this processor."""
    program = folder / "safiras"
    run(["cc", "-O3", "-march=native", "-o", program, Path(__file__).with_name("safiras.c")])
    return lambda: json.loads(run([program, str(players), "1000000"]).output)["games_per_second"]


def rows(folder: Path) -> Iterator[list[str]]:
    """A row for each game."""
    load = ruleplay.load
    c, spiel = "hand-written C", "OpenSpiel"
    pig = load("pig", options={"first_roll": "optional"})
    for name, game, peer, peer_rate, least, goal in (
        ("Safiras", load("safiras"), c, partial(by_hand, folder, 2), 1 / 3, 0.8),
        (
            "Safiras, 4 players",
            load("safiras", players=4),
            c,
            partial(by_hand, folder, 4),
            1 / 3,
            0.8,
        ),
        ("Pig", pig, spiel, partial(open_spiel, "pig(players=2,winscore=100)"), 5, 15),
        ("Backgammon", load("backgammon"), spiel, partial(open_spiel, "backgammon"), 10, 10),
        ("Tic-tac-toe", load("tic-tac-toe"), spiel, partial(open_spiel, "tic_tac_toe"), 3.5, 7),
        (
            "Four in a row",
            load("four-in-a-row"),
            spiel,
            partial(open_spiel, "connect_four"),
            10,
            20,
        ),
        ("Reversi", load("reversi"), spiel, partial(open_spiel, "othello"), 10, 10),
        ("Draughts", load("draughts"), spiel, partial(open_spiel, "checkers"), 10, 10),
        ("Hex", load("hex"), spiel, partial(open_spiel, "hex"), 5, 5),
        ("Leduc poker", load("leduc-poker"), spiel, partial(open_spiel, "leduc_poker"), 3, 3),
        (
            "Hearts, one deal",
            load("hearts", options={"limit": 1}),
            spiel,
            partial(open_spiel, "hearts"),
            2,
            2,
        ),
    ):
        mine, theirs = in_turns([ours(game), peer_rate()], _ROUNDS)
        ratio = mine / theirs
        figures = [f"{mine:,.0f}", peer, f"{theirs:,.0f}", f"{ratio:.2f}"]
        yield [name, *figures, f"{least:.2g}", f"{goal:g}", verdict(ratio >= goal)]
    for name, game in (
        ("Colour Capers", load("colour-capers")),
        ("Ludo", load("ludo")),
        ("Ludo, 4 players", load("ludo", players=4)),
    ):
        yield [name, f"{in_turns([ours(game)], _ROUNDS)[0]:,.0f}", *[""] * 6]


def main() -> None:
    """Prints the table."""
    header = [
        "Game",
        "Games a second",
        "Peer",
        "Its games a second",
        "Ratio",
        "At least",
        "Goal",
        "",
    ]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, rows(Path(folder)))


if __name__ == "__main__":
    main()
