"""The graph of blocks: which can run, and a tidier form of it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ruleplay.machine.instructions import Instruction, Op

Blocks = list[list[Instruction]]


def reachable(blocks: Sequence[Sequence[Instruction]], entries: Sequence[int]) -> set[int]:
    """The blocks that some path from an entry leads to. A call returns only if it can."""
    seen, waiting = set[int](), list(entries)
    returning, after_calls = set[int](), defaultdict[int, list[int]](list)
    while waiting:
        label = waiting.pop()
        if label not in seen and blocks[label]:
            end = blocks[label][-1]
            if end.op is Op.LEAVE:
                returning.add(end.data[0])
                waiting += after_calls.pop(end.data[0], ())
            elif end.op is Op.CALL and end.out not in returning:
                waiting.append(end.targets[0])
                after_calls[end.out].append(end.targets[1])
            else:
                waiting += end.targets
        seen.add(label)
    return seen


def tidied(blocks: Blocks, entries: list[int]) -> tuple[Blocks, list[int]]:
    """Skips bare jumps, joins chains of blocks, and numbers the rest in reverse postorder."""
    blocks = _without_final_calls(blocks, entries)

    def landing(label: int) -> int:
        passed = set()
        while len(blocks[label]) == 1 and blocks[label][0].op is Op.JUMP and label not in passed:
            passed.add(label)
            label = blocks[label][0].targets[0]
        return label

    targets: dict[int, tuple[int, ...]] = {}
    postorder: list[int] = []
    stack = [(entry, False) for entry in entries]
    while stack:
        label, finished = stack.pop()
        if finished:
            postorder.append(label)
        elif label not in targets:
            targets[label] = tuple(map(landing, blocks[label][-1].targets))
            stack.append((label, True))
            stack += [(target, False) for target in targets[label]]
    arrivals = Counter(entries + [target for found in targets.values() for target in found])

    joined: dict[int, list[Instruction]] = {}
    absorbed = set()
    for first in [0, *reversed(postorder)]:
        if first in absorbed or first in joined:
            continue
        code, label = list(blocks[first]), first
        while code[-1].op is Op.JUMP and arrivals[targets[label][0]] == 1:
            label = targets[label][0]
            absorbed.add(label)
            code[-1:] = blocks[label]
        joined[first], targets[first] = code, targets[label]
    number = {label: new for new, label in enumerate(joined)}
    for label, code in joined.items():
        code[-1] = code[-1]._replace(targets=tuple(number[target] for target in targets[label]))
    return list(joined.values()), [number[entry] for entry in entries]


def _without_final_calls(blocks: Blocks, entries: list[int]) -> Blocks:
    """A call that never returns is a jump."""
    blocks = list(blocks)
    ends = {label: blocks[label][-1] for label in reachable(blocks, entries)}
    returning = {end.data[0] for end in ends.values() if end.op is Op.LEAVE}
    for label, end in ends.items():
        if end.op is Op.CALL and end.out not in returning:
            blocks[label] = [*blocks[label][:-1], Instruction(Op.JUMP, targets=end.targets[:1])]
    return blocks
