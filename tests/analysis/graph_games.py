"""Small games given as graphs, as programs and as dense matrices for a separate calculation."""

import random
from itertools import product
from typing import NamedTuple

import numpy as np

from ruleplay.machine.assemble import assemble
from ruleplay.machine.builder import Builder
from ruleplay.machine.instructions import Ending, Instruction, Op, Program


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


def limits(nodes: list[Node], choices: dict[int, int] | None = None) -> np.ndarray:
    """From node 0, the chance of being at each node after 2**20 moves."""
    matrix = np.zeros((len(nodes), len(nodes)))
    for number, node in enumerate(nodes):
        if node.kind == "end":
            matrix[number, number] = 1
        elif choices and number in choices:
            matrix[number, choices[number]] = 1
        else:
            weights = node.weights if node.kind == "chance" else [1] * len(node.targets)
            np.add.at(matrix[number], list(node.targets), np.array(weights) / sum(weights))
    return np.linalg.matrix_power(matrix, 2**20)[0]


def value_by_trying_all_strategies(nodes: list[Node]) -> float:
    def strategies(seat):
        own = [number for number, node in enumerate(nodes) if node.kind == seat]
        picks = product(*(nodes[number].targets for number in own))
        return [dict(zip(own, pick, strict=True)) for pick in picks]

    payoffs = np.array([{1: 1, 2: -1}.get(node.winners, 0) for node in nodes])
    return max(min(limits(nodes, a | b) @ payoffs for b in strategies(1)) for a in strategies(0))
