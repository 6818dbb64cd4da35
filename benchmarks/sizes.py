"""How checking, compiling and playing grow with the number of cards, each with its own effect."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ruleplay
from benchmarks.measure import RULEPLAY, in_turns, print_table, run, verdict, with_bytecode
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.machine.instructions import Program
from ruleplay.machine.native.playouts import Playouts
from ruleplay.machine.playouts import PythonPlayouts
from ruleplay.machine.results import TURNS

SIZES = (100, 120, 300, 1_000)
ROUNDS = 3

_GAME = """\
game "Cards"
players 2
kind Card: {cards}
each player has secret hand: set of Card
each player has coins: Number
each player has points: Number
the table has secret stock: set of Card = Card
the table has pile: set of Card
procedure draw_card(p: Player):
  if stock is empty: stock, pile = pile, {{}}
  if stock is not empty: deal from stock to p.hand
procedure discard_one(p: Player):
  discard: p chooses gone from p.hand
  otherwise: end procedure
  remove gone from p.hand
  add gone to pile
procedure effect(card: Card):
{effects}
setup dealing:
  for each p in players: deal 5 from stock to p.hand
turn:
  phase playing:
    play: active chooses card from active.hand
    otherwise: end phase
    remove card from active.hand
    add card to pile
    effect(card)
  phase counting:
    if active.points > 30: active wins
"""
_EFFECT = """\
  {word} card is c{number}:
    active.coins += {number}
    draw_card(active)
    for each o in opponents:
      discard_one(o)
      draw_card(o)
    active.points += {points}"""


def card_game(cards: int) -> str:
    """The text of a game in which a move does the same work, however many cards there are."""
    effects = (
        _EFFECT.format(word="otherwise if" if number else "if", number=number, points=number % 3)
        for number in range(cards)
    )
    names = ", ".join(f"c{number}" for number in range(cards))
    return _GAME.format(cards=names, effects="\n".join(effects))


def seconds_a_move(playouts: Playouts | PythonPlayouts, games: int) -> float:
    """A move is a turn, in which one card is played."""
    began = time.process_time()
    played = playouts.play(0, range(games), DEFAULT_MAX_TURNS)
    return (time.process_time() - began) / int(played.results[TURNS].sum())


def seconds_to_check(path: Path) -> float:
    """Of the whole command."""
    return run([*RULEPLAY, "check", path], env=with_bytecode(path.parent)).cpu_seconds


def most_live(program: Program) -> int:
    """The slots that the fullest stop needs, the PC included."""
    return 1 + max(live.bit_count() for live in program.live_at_stop.values())


def by_size(measures: list[Callable[[], float]]) -> dict[int, float]:
    """The median of each size's measure."""
    return dict(zip(SIZES, in_turns(measures, ROUNDS), strict=True))


def main() -> None:
    """Prints the figures for each size, and then the ratios. All times are CPU time."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"cards-{cards}.rules") for cards in SIZES]
        for cards, path in zip(SIZES, paths, strict=True):
            path.write_text(card_game(cards), encoding="utf-8")
        check = by_size([partial(seconds_to_check, path) for path in paths])
        programs = [ruleplay.load(path).compiled.program for path in paths]
    compiled, compiling = [], []
    for program in programs:
        began = time.process_time()
        compiled.append(Playouts(program, {}))
        compiling.append(time.process_time() - began)
    native = by_size([partial(seconds_a_move, playouts, 10_000) for playouts in compiled])
    python = by_size([partial(seconds_a_move, PythonPlayouts(p, {}), 50) for p in programs])

    header = ["Cards", "Slots of state", "Most live", "check", "Native compile"]
    print_table(
        [*header, "Native move", "Python move"],
        (
            [
                *(cards, program.state_size, most_live(program)),
                *(f"{check[cards]:.2f} s", f"{seconds:.2f} s"),
                *(f"{native[cards] * 1e9:.0f} ns", f"{python[cards] * 1e6:.0f} µs"),
            ]
            for cards, program, seconds in zip(SIZES, programs, compiling, strict=True)
        ),
    )
    print()
    ratios = [
        ("check, 1,000 cards to 100", check[1_000] / check[100], 10),
        ("Native move, 300 cards to 120", native[300] / native[120], 2),
        ("Python move, 300 cards to 120", python[300] / python[120], 2),
    ]
    print_table(
        ["Measure", "Ratio", "At most", ""],
        ([what, f"{ratio:.1f}", most, verdict(ratio <= most)] for what, ratio, most in ratios),
    )


if __name__ == "__main__":
    main()
