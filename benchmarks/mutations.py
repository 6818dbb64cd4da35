"""Makes small slips in the shipped rule files, and counts what `check` says to them."""

import random
import re
import signal
import string
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import click

import ruleplay.rulesets
from benchmarks.measure import print_table, verdict
from ruleplay import Diagnostic, RuleplayError
from ruleplay.compiler.compose import compose
from ruleplay.compiler.driver import compile_game
from ruleplay.compiler.rules import player_counts
from ruleplay.compiler.validate import validate
from ruleplay.compiler.variants import variants_of
from ruleplay.diagnostics.spans import Source
from ruleplay.model.setup import Setup
from ruleplay.sources.layers import Stack, stack_of
from ruleplay.syntax import tree as syntax
from ruleplay.traces.examples.runner import run_examples

FILES = sorted(Path(ruleplay.rulesets.__file__).parent.glob("*/*.rules"))
PATIENCE = 20
"""Seconds of processor time after which a check counts as hanging."""

Slipper = Callable[[str, random.Random], list[str] | None]
"""Gives the lines that take the place of one, or None if it has nothing for this slip."""


def _at(pattern: str, changes: Callable[[str, random.Random], list[str]]) -> Slipper:
    def slip(line: str, chance: random.Random) -> list[str] | None:
        # Outside quotes and comments: a slip in prose changes nothing that could be checked.
        code = re.sub(r'(?<=")(?:[^"\\]|\\.)*(?=")|#.*', lambda m: "\0" * len(m[0]), line)
        places = list(re.finditer(pattern, code))
        if not places:
            return None
        place = chance.choice(places)
        new = chance.choice(changes(place[0], chance))
        return [line[: place.start()] + new + line[place.end() :]]

    return slip


def _letters(pair: str, chance: random.Random) -> list[str]:
    other = chance.choice(string.digits if pair[0].isdigit() else string.ascii_lowercase)
    return [pair[1:], pair[0] + pair, other + pair[1:], pair[::-1], pair[0].swapcase() + pair[1:]]


def _indent(line: str, chance: random.Random) -> list[str]:
    text = line.lstrip(" ")
    depth = len(line) - len(text)
    margins = [" " * max(0, depth + step) for step in (-2, -1, 1, 2)]
    return [chance.choice([*margins, "\t" + " " * max(0, depth - 2)]) + text]


SLIPS: dict[str, Slipper] = {
    "letter": _at(r"\w\w?", _letters),
    "word": _at(r"\w+ ?", lambda word, _: ["", f"{word.strip()} {word}", word.strip()]),
    "colon": _at(":", lambda *_: ["", ";", "::", "."]),
    "quote": _at('"', lambda *_: ["", "'", "\u201c", '""']),
    "bracket": _at(r"[][(){}]", lambda old, chance: ["", old * 2, chance.choice("()[]{}")]),
    "indent": _indent,
    "line dropped": lambda *_: [],
    "line doubled": lambda line, _: [line, line],
}
WITHIN_A_LINE = list(SLIPS)[:6]


class Mutant(NamedTuple):
    """A shipped file with one slip."""

    path: Path
    kind: str
    line: int
    text: str


class Verdict(NamedTuple):
    """What became of a mutant."""

    mutant: Mutant
    outcome: str
    """rejected, warned, harmless, failed example, unnoticed, or crashed."""
    first: Diagnostic | None = None
    marked: bool = False


def mutants(count: int, seed: int) -> Iterator[Mutant]:
    """The kinds take turns, and every line that can have a slip is as likely as any other."""
    chance = random.Random(seed)
    texts = {path: path.read_text(encoding="utf-8").split("\n") for path in FILES}
    places = [
        (path, number)
        for path, lines in texts.items()
        for number, line in enumerate(lines)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    seen = set()
    kinds = [*SLIPS, "letter", "word"]
    while len(seen) < count:
        kind, (path, number) = kinds[len(seen) % len(kinds)], chance.choice(places)
        lines = texts[path]
        new = SLIPS[kind](lines[number], chance)
        if new is None or new == [lines[number]] or (path, number, *new) in seen:
            continue
        seen.add((path, number, *new))
        text = "\n".join([*lines[:number], *new, *lines[number + 1 :]])
        yield Mutant(path, kind, number + 1, text)


def _stack(path: Path, text: str) -> Stack:
    return stack_of(Source(path.name, text, path))


def _without_prose(node: object) -> object:
    if isinstance(node, syntax.Node):
        parts = [part for name, part in vars(node).items() if name != "span"]
        return type(node), _without_prose(tuple(parts))
    if isinstance(node, tuple):
        prose = (syntax.Sentence, syntax.Example, syntax.Look, syntax.Game)
        return tuple(_without_prose(part) for part in node if not isinstance(part, prose)) or None
    return node


def _programs(stack: Stack) -> list[object]:
    """What the game is to the machine, in each variant."""
    found: list[object] = []
    for variant in variants_of(stack) or [None]:
        counts = player_counts(compose(stack, variant))
        game = compile_game(stack, Setup(variant, counts[-1]))
        found.append((counts, game.program.blocks, [a.start for a in game.attributes]))
    return found


@cache
def _original(path: Path) -> tuple[object, list[object]]:
    stack = _stack(path, path.read_text(encoding="utf-8"))
    return _without_prose(stack[-1].tree), _programs(stack)


def _accepted(path: Path, stack: Stack) -> str:
    tree, programs = _original(path)
    if _without_prose(stack[-1].tree) == tree or _programs(stack) == programs:
        return "harmless"
    failed = any(outcome.status == "failed" for outcome in run_examples(stack, Setup()))
    return "failed example" if failed else "unnoticed"


def _give_up(*_: object) -> None:
    raise TimeoutError


def judge(mutant: Mutant) -> Verdict:
    """Checks a mutant, and renders all that is found."""
    signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        try:
            stack = _stack(mutant.path, mutant.text)
            found = validate(stack, Setup())
        except RuleplayError as problem:
            found = list(problem.diagnostics)
        if not [str(one) for one in found]:
            return Verdict(mutant, _accepted(mutant.path, stack))
    except Exception:
        return Verdict(mutant, "crashed")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    first = found[0]
    spans = [first.span, *(span for span, _ in first.related)]
    marked = any(s and (s.source.name, s.line) == (mutant.path.name, mutant.line) for s in spans)
    rejected = any(one.severity == "error" for one in found)
    return Verdict(mutant, "rejected" if rejected else "warned", first, marked)


def share_marked(verdicts: list[Verdict]) -> float:
    """Of the rejected slips within one line, the share whose first diagnostic shows that line."""
    rejected = [v for v in verdicts if v.outcome == "rejected" and v.mutant.kind in WITHIN_A_LINE]
    return sum(one.marked for one in rejected) / len(rejected)


def _percent(share: float) -> str:
    """Rounded down, so that one miss never shows as 100%."""
    return f"{int(share * 1000) / 10}%"


def _portable(mutant: Mutant) -> tuple[Verdict, str]:
    found = judge(mutant)
    return found._replace(first=None), str(found.first or "")


@click.command()
@click.option("--count", default=5000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--show", multiple=True, help='List the slips with this outcome, or "unmarked".')
def main(count: int, seed: int, show: tuple[str, ...]) -> None:
    """Make slips in the shipped files, and check each."""
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(_portable, mutants(count, seed), chunksize=25))
    for (mutant, outcome, _, marked), said in results:
        unmarked = outcome == "rejected" and mutant.kind in WITHIN_A_LINE and not marked
        if outcome in show or (unmarked and "unmarked" in show):
            old = mutant.path.read_text(encoding="utf-8").split("\n")[mutant.line - 1]
            new = [*mutant.text.split("\n"), ""][mutant.line - 1]
            print(f"{outcome}: {mutant.path.name}:{mutant.line}, {mutant.kind}\n- {old}")
            print(f"+ {new}\n{said}\n" if mutant.kind in WITHIN_A_LINE else f"{said}\n")
    verdicts = [found for found, _ in results]
    outcomes = ["rejected", "warned", "harmless", "failed example", "unnoticed"]
    rows = []
    for kind in [*SLIPS, "all"]:
        some = [one for one in verdicts if kind in (one.mutant.kind, "all")]
        counts = Counter(one.outcome for one in some)
        share = _percent(share_marked(some)) if not kind.startswith("line") else ""
        rows.append([kind, f"{len(some):,}", *(f"{counts[o]:,}" for o in outcomes), share])
    print_table(["Slip", "Tried", *map(str.capitalize, outcomes), "Line marked"], rows)
    crashed, share = sum(one.outcome == "crashed" for one in verdicts), share_marked(verdicts)
    print()
    print_table(
        ["Measure", "Measured", "Target", ""],
        [
            ["Tracebacks and hangs", crashed, 0, verdict(not crashed)],
            ["First diagnostic marks the line", _percent(share), "95%", verdict(share >= 0.95)],
        ],
    )


if __name__ == "__main__":
    main()
