"""How often `replay` points at the place where a line or a turn is missing, doubled or swapped.

Usage: python benchmarks/trace_slips.py [GAME...] [typed|full]
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

import ruleplay
from ruleplay.diagnostics.spans import Source
from ruleplay.runtime import history, notation
from ruleplay.runtime.history import MomentKind
from ruleplay.runtime.transcript import moment_lines
from ruleplay.traces.rejudge.other_rules import Changes, was_forced
from ruleplay.traces.replay import MakeGame, replay_source, sharing_games

GAMES = ("safiras", "colour-capers", "ludo", "mau-mau", "pig", "courtiers")
FORMS = ("typed", "full")
MOST_INPUTS = 30
"""The game is cut off after the turn that has this many."""

Item = tuple[int, list[str]]
"""A turn's number, and a heading or an input with the effects under it."""


def items_of(name: str, form: str) -> list[Item]:
    """A game of random players. `typed` has only real choices and rolls, and `full` all that is
    recorded."""
    play, inputs = ruleplay.load(name).start(seed=1), 0
    while play.next:
        play.step()
    game, items = play.game.compiled, list[Item]()
    for moment in history.moments(play.last)[1:]:
        is_turn = moment.kind is MomentKind.TURN
        if is_turn and inputs >= MOST_INPUTS:
            break
        is_typed = not is_turn and not was_forced(moment)
        inputs += is_typed
        lines = [line for line in moment_lines(game, moment, None) if line]
        if form == "full" or is_typed:
            turn = moment.position.turns
            items.append((turn, lines if form == "full" else [notation.heading(game, moment)]))
    return items


def slips_of(items: list[Item]) -> Iterator[tuple[str, list[Item], int, int]]:
    """Each sort of slip at each place, with the first and last item at which it is rightly told."""
    inputs = [at for at, (_, lines) in enumerate(items) if not lines[0].startswith("turn ")]
    for at in inputs:
        turn, lines = items[at]
        yield "line missing", [*items[:at], (turn, lines[1:]), *items[at + 1 :]], at, at
        yield "line doubled", items[: at + 1] + items[at:], at, at + 1
    for at, then in pairwise(inputs):
        if then == at + 1:
            swapped = [*items[:at], items[then], items[at], *items[then + 1 :]]
            yield "lines swapped", swapped, at, then
    turns = [
        [*places] for turn, places in groupby(range(len(items)), lambda n: items[n][0]) if turn
    ]
    for first, second in pairwise(turns):
        a, b, c = first[0], second[0], second[-1] + 1
        yield "turn missing", items[:a] + items[b:], a, a
        yield "turn doubled", items[:b] + items[a:], a, b
        yield "turns swapped", items[:a] + items[b:c] + items[a:b] + items[c:], a, a + c - b


def measure(name: str, form: str, make: MakeGame) -> dict[str, Counter[str]]:
    """For each sort of slip, how its reports turn out."""
    found: dict[str, Counter[str]] = {}
    for sort, items, first, last in slips_of(items_of(name, form)):
        lines = [f"game {name}", *(line for _, some in items for line in some)]
        low, high = (2 + sum(len(some) for _, some in items[:at]) for at in (first, last))
        while high < len(lines) and lines[high] == lines[high - 1]:
            high += 1  # Of equal lines in a row, none is more wrong than another.
        replay = replay_source(Source("x.trace", "\n".join(lines)), Changes(), make)
        counts = found.setdefault(sort, Counter())
        if not replay.divergence or not replay.stop:
            counts["still legal"] += 1
            continue
        line, said = replay.divergence.line, replay.divergence.diagnostic
        ends = [
            s.line for s, label in said.related if getattr(label, "key", "").startswith("slip/or")
        ]
        counts["refused"] += 1
        counts["stops there"] += low <= replay.stop.line <= high
        counts["exact"] += low <= line <= high
        counts["in range"] += min([line, *ends]) <= high and low <= max([line, *ends])
        counts["alone"] += len(replay.slips) == 1
    return found


def main() -> None:
    """A row for each game and form, then for each sort of slip."""
    columns = ("refused", "stops there", "exact", "in range", "alone", "still legal")
    totals: dict[str, Counter[str]] = {}
    print(f"{'':<24}", *(f"{column:>11}" for column in columns))
    for name in [word for word in sys.argv[1:] if word not in FORMS] or GAMES:
        make = sharing_games()
        for form in [form for form in FORMS if form in sys.argv] or FORMS:
            start, found = time.process_time(), measure(name, form, make)
            for sort, counts in found.items():
                totals.setdefault(f"{form}, {sort}", Counter()).update(counts)
            whole = sum(found.values(), Counter[str]())
            each = (time.process_time() - start) / (whole["refused"] + whole["still legal"])
            print(
                f"{name + ', ' + form:<24}", *(f"{whole[c]:>11}" for c in columns), f"{each:.2f} s"
            )
    for sort, counts in totals.items():
        print(f"{sort:<24}", *(f"{counts[column]:>11}" for column in columns))


if __name__ == "__main__":
    main()
