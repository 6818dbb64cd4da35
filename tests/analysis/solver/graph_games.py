"""Small games given as graphs, as programs and for a separate calculation in fractions."""

import random
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

from ruleplay.machine.assemble import assemble
from ruleplay.machine.builder import Builder
from ruleplay.machine.instructions import Ending, Instruction, Op, Program

STREAK = """\
game "Streak"
players {players}
die die: 1 to 8
each player has run: 0 to {need}
turn:
  roll die
  if die is 2: active.run += 1
  otherwise: active.run = 0
  if active.run >= {need}: active wins
"""

PATIENT = """\
game "Patient"
players 1
die die: 1 to 6
kind Action: streak, gamble
each player has run: 0 to {need}
turn:
  act: active chooses action from streak, gamble
  roll die
  if action is gamble:
    if die >= 5: active wins
    otherwise: game ends in a loss
  if active.run is {need}:
    if die >= {prize}: active wins
    otherwise: game ends in a loss
  if die is 6: active.run += 1
  otherwise: active.run = 0
"""


class Node(NamedTuple):
    """A turn begins at each node. `kind` is a seat, "chance", "end" or "fail"."""

    kind: int | str
    targets: tuple[int, ...] = ()
    weights: tuple[int, ...] = ()
    winners: int = 0
    scores: tuple[int, ...] = ()


def program_of(nodes: list[Node]) -> Program:
    b = Builder()
    (at,) = b.keep()
    head = b.enter(b.label())
    b.spend(1, 0)
    for number, node in enumerate(nodes):
        with b.when(b.op(Op.EQ, at, number)):
            if node.kind == "end":
                ending = Ending.WIN if node.winners else Ending.DRAW
                b.close(Instruction(Op.END, args=(ending.value, node.winners, *node.scores)))
            elif node.kind == "fail":
                b.fail(number)
            else:
                begun = b.label()
                b.close(Instruction(Op.TURN, args=(0,), targets=(begun,)), begun)
                if node.kind == "chance":
                    option = b.stop(Op.WEIGHTED, 0, 0, *node.weights)
                else:
                    option = b.stop(Op.DECIDE, 0, node.kind, (1 << len(node.targets)) - 1)
                b.put(at, b.lookup(node.targets, option))
                b.jump(head)
    b.fail(-1)
    return assemble(b)


def random_nodes(seed: int, count: int = 8) -> list[Node]:
    """Full of cycles that one side, both or neither can leave."""
    draw = random.Random(seed)
    ends = [Node("end", winners=winners) for winners in (1, 2, 0)]
    nodes = []
    for _ in range(count):
        kind = draw.choice([0, 1, "chance"])
        reach = count + (len(ends) if kind == "chance" else 0)
        targets = tuple(draw.randrange(reach) for _ in range(3 if kind == "chance" else 2))
        nodes.append(Node(kind, targets, tuple(draw.randint(1, 4) for _ in targets)))
    return nodes + ends


def lopsided_nodes(seed: int, count: int = 8) -> list[Node]:
    """The same with chances down to 1 in 10**18, so that play is long and gains are tiny."""
    draw = random.Random(seed)
    nodes = random_nodes(seed, count)
    for number, node in enumerate(nodes):
        if node.kind == "chance":
            heavy = 10 ** draw.choice([0, 3, 6, 9, 13, 18])
            weights = (heavy + draw.randrange(2), draw.choice([1, heavy]), draw.randint(1, 2))
            targets = (draw.randrange(count), *node.targets[1:])
            nodes[number] = node._replace(targets=targets, weights=weights)
    return nodes


def scored(nodes: list[Node], seed: int) -> list[Node]:
    draw = random.Random(seed)
    scores = [(draw.randint(-9, 9), draw.choice([0, 10**15])) for _ in nodes]
    return [node._replace(scores=pair) for node, pair in zip(nodes, scores, strict=True)]


def reached(nodes: list[Node], start: int) -> set[int]:
    found = {start}
    while new := {target for number in found for target in nodes[number].targets} - found:
        found |= new
    return found


def means(nodes: list[Node], at_end, a_turn: int = 0) -> list[Fraction]:
    """From each node under random play, by Gauss and Jordan. Endless play counts as 0."""
    count = len(nodes)
    rows = [[Fraction(i == j) for j in range(count + 1)] for i in range(count)]
    for number, (node, row) in enumerate(zip(nodes, rows, strict=True)):
        if node.kind == "end":
            row[-1] += at_end(node)
        elif any(nodes[other].kind == "end" for other in reached(nodes, number)):
            row[-1] += a_turn
            weights = node.weights if node.kind == "chance" else [1] * len(node.targets)
            for target, weight in zip(node.targets, weights, strict=True):
                row[target] -= Fraction(weight, sum(weights))
    for i, pivot in enumerate(rows):
        pivot[:] = [entry / pivot[i] for entry in pivot]
        for row in rows:
            if row is not pivot and row[i]:
                row[:] = [a - row[i] * b if b else a for a, b in zip(row, pivot, strict=True)]
    return [row[-1] for row in rows]


def margin_of_wins(node: Node) -> int:
    return {1: 1, 2: -1}.get(node.winners, 0)


def _narrowed(nodes: list[Node], targets: dict) -> list[Node]:
    return [node._replace(targets=targets.get(n, node.targets)) for n, node in enumerate(nodes)]


def _strategies(nodes: list[Node], seat: int) -> list[dict]:
    own = [number for number, node in enumerate(nodes) if node.kind == seat]
    picks = product(*([(target,) for target in set(nodes[n].targets)] for n in own))
    return [dict(zip(own, pick, strict=True)) for pick in picks]


def values_by_trying_all_strategies(nodes: list[Node], at_end=margin_of_wins) -> list[Fraction]:
    return _values(tuple(nodes), at_end)


@cache
def _values(nodes, at_end):
    def against_best_reply(first):
        results = [means(_narrowed(nodes, first | b), at_end) for b in _strategies(nodes, 1)]
        return [min(column) for column in zip(*results, strict=True)]

    results = map(against_best_reply, _strategies(nodes, 0))
    return [max(column) for column in zip(*results, strict=True)]


def with_best_moves_only(nodes: list[Node], at_end=margin_of_wins) -> list[Node]:
    values = values_by_trying_all_strategies(nodes, at_end)
    best = {
        number: tuple(target for target in node.targets if values[target] == values[number])
        for number, node in enumerate(nodes)
        if node.kind in (0, 1)
    }
    return _narrowed(nodes, best)


def always_ends(nodes: list[Node], starts: set[int]) -> bool:
    plays = (a | b for a in _strategies(nodes, 0) for b in _strategies(nodes, 1))
    endings = (means(_narrowed(nodes, play), lambda _: 1) for play in plays)
    return all(chances[start] == 1 for chances in endings for start in starts)
