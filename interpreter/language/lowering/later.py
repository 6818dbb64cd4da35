"""`later`: puts a block off to a phase, with the values that its names have now.

Each such phase has a queue in the state: a ring of entries, each a tag and the saved words.
"""

from collections import ChainMap
from typing import NamedTuple

from ruleplay.language import limits, syntax
from ruleplay.language.compiled import Attribute
from ruleplay.language.diagnostics import RuleplayError
from ruleplay.language.lowering.blocks import run_block
from ruleplay.language.lowering.context import ROUND_WORK, Context, Owned, Scene, Value, statement
from ruleplay.language.lowering.convert import condition
from ruleplay.language.lowering.places import load
from ruleplay.language.scan import scan
from ruleplay.language.types import Type, width
from ruleplay.machine.instructions import Op, Operand, Slot

_RING = limits.WAITING_EFFECTS - 1


class _Job(NamedTuple):
    node: syntax.Later
    saved: tuple[tuple[str, Type | Attribute], ...]
    """The type of each name that the block uses, or the attribute that it stands for."""
    sentence: str


class Queue:
    """What waits for one phase."""

    def __init__(self, ctx: Context) -> None:
        self.first, self.length = ctx.code.keep(2)
        self.columns = [ctx.code.keep(limits.WAITING_EFFECTS)]
        self.jobs: list[_Job] = []
        self.lowered = 0
        self.dispatch = ctx.code.label()
        self.top = ctx.code.label()
        self.taken: tuple[Operand, Operand, Scene] | None = None
        """The ring position and the tag of the entry being run, and the scene of the phase."""


def declare_queues(ctx: Context) -> None:
    """A queue for each phase that some `later` names."""
    for node in ctx.occurrences(syntax.Later):
        name = node.phase.text
        if name in ctx.phases and name not in ctx.queues:
            ctx.queues[name] = Queue(ctx)


@statement(syntax.Later)
def _later(ctx: Context, node: syntax.Later) -> None:
    code = ctx.code
    if node.phase.text not in ctx.queues:
        raise ctx.unknown_phase(node.phase)
    queue: Queue = ctx.queues[node.phase.text]
    saved: list[tuple[str, Type | Attribute]] = []
    words: list[Operand] = []
    for name in sorted(scan(node.body).names & set(ctx.scene.names)):
        local = ctx.scene.names[name][0]
        if local is None:
            raise RuleplayError()
        value = local if isinstance(local, Value | Owned) else load(ctx, local, node.span)
        saved.append((name, value.attribute if isinstance(value, Owned) else value.type))
        words += [value.owner] if isinstance(value, Owned) else value.words
    job = _Job(node, tuple(saved), ctx.scene.sentence)
    if job not in queue.jobs:
        queue.jobs.append(job)
    while len(queue.columns) <= len(words):
        queue.columns.append(code.keep(limits.WAITING_EFFECTS))

    jumps_ahead = condition(ctx, node.first_if) if node.first_if else 0
    room = code.op(Op.LT, queue.length, limits.WAITING_EFFECTS)
    ctx.ensure(room, "limit.later", node.span, limit=limits.WAITING_EFFECTS)
    at = code.op(
        Op.AND, code.op(Op.ADD, queue.first, code.select(jumps_ahead, -1, queue.length)), _RING
    )
    code.put(queue.first, code.select(jumps_ahead, at, queue.first))
    code.put(queue.length, code.op(Op.ADD, queue.length, 1))
    for column, word in zip(queue.columns, [queue.jobs.index(job), *words], strict=False):
        code.store(column, at, word)


def run_queue(ctx: Context, queue: Queue) -> None:
    """Takes entries until none is left. Their blocks are written by `finish_queues`."""
    code = ctx.code
    empty = code.label()
    code.enter(queue.top)
    code.jump_unless(queue.length, empty)
    at = code.snapshot(queue.first)
    queue.taken = (at, code.load(queue.columns[0], at), ctx.scene)
    code.put(queue.length, code.op(Op.SUB, queue.length, 1))
    code.put(
        queue.first, code.select(queue.length, code.op(Op.AND, code.op(Op.ADD, at, 1), _RING), 0)
    )
    code.jump(queue.dispatch, empty)


def finish_queues(ctx: Context) -> None:
    """Writes the put-off blocks, which may put off more."""
    queues: list[Queue] = [queue for queue in ctx.queues.values() if queue.taken]
    while waiting := [queue for queue in queues if queue.lowered < len(queue.jobs)]:
        for queue in waiting:
            with ctx.code.aside(queue.dispatch):
                _lower_job(ctx, queue, queue.lowered)
                queue.dispatch, queue.lowered = ctx.code.current, queue.lowered + 1
    for queue in queues:
        with ctx.code.aside(queue.dispatch):
            ctx.code.jump(queue.top)


def _lower_job(ctx: Context, queue: Queue, tag: int) -> None:
    assert queue.taken
    code, (at, taken_tag, scene), job = ctx.code, queue.taken, queue.jobs[tag]
    columns: list[tuple[Slot, ...]] = queue.columns[:0:-1]
    outer, ctx.scene = ctx.scene, scene
    changes = {"names": ChainMap(), "assigned": scan(job.node).assigned, "sentence": job.sentence}
    with code.when(code.op(Op.EQ, taken_tag, tag)), ctx.inside(calls=(job.node.span,), **changes):
        code.store(queue.columns[0], at, 0)
        for name, of in job.saved:
            words = []
            for _ in range(1 if isinstance(of, Attribute) else width(of)):
                column = columns.pop()
                words.append(code.load(column, at))
                code.store(column, at, 0)
            local = Owned(of, words[0]) if isinstance(of, Attribute) else Value(of, tuple(words))
            ctx.bind(name, local, job.node.span)
        ctx.spend(ROUND_WORK, job.node.span)
        run_block(ctx, job.node.body, "later")
        code.jump(queue.top)
    ctx.scene = outer
