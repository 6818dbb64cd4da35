"""`later`. Each phase that it names has a queue in the state: a ring of entries, each a tag and the
saved words. The tag says which block is to run, and who was active."""

from ruleplay.compiler.lower.blocks import run_block
from ruleplay.compiler.lower.context import ROUND_WORK, Emitter, Scene, emits
from ruleplay.diagnostics import limits
from ruleplay.machine.instructions import Op, Operand
from ruleplay.model import tree
from ruleplay.model.compiled import Mark
from ruleplay.model.summary import Fact, summary_of
from ruleplay.model.types import width

_RING = limits.WAITING_EFFECTS - 1
_SEAT_BITS = (limits.PLAYERS - 1).bit_length()


class Queue:
    """What waits for one phase."""

    def __init__(self, ctx: Emitter) -> None:
        self.first, self.length = ctx.code.keep(2)
        self.columns = [ctx.code.keep(limits.WAITING_EFFECTS)]
        self.jobs: list[tuple[tree.Body, str]] = []
        """Each block, with the sentence that speaks for it."""
        self.labels: list[int] = []
        """Those of the jobs that are written."""
        self.dispatch, self.top = ctx.code.label(), ctx.code.label()
        self.taken: tuple[Operand, Operand, Scene] | None = None
        """The ring position and the tag of the entry being run, and the scene of the phase."""


def _reads_active(body: tree.Body) -> bool:
    """Itself, or in a block that it puts off in turn."""
    waiting, seen = [body], {body}
    while waiting:
        summary = summary_of(waiting.pop())
        if Fact.ACTIVE in summary.reads:
            return True
        waiting += summary.puts_off - seen
        seen |= summary.puts_off
    return False


@emits(tree.Later)
def _later(ctx: Emitter, node: tree.Later) -> None:
    code, job = ctx.code, (node.body, ctx.scene.sentence)
    queue: Queue = ctx.layout.queues[node.body.name]
    if job not in queue.jobs:
        queue.jobs.append(job)
    words = [word for argument in node.arguments for word in ctx.value(argument)]
    while len(queue.columns) <= len(words):
        queue.columns.append(code.keep(limits.WAITING_EFFECTS))
    jumps_ahead = ctx.word(node.first_if) if node.first_if else 0
    room = code.op(Op.LT, queue.length, limits.WAITING_EFFECTS)
    ctx.ensure(room, "limit.later", node.span, limit=limits.WAITING_EFFECTS)
    offset = code.select(jumps_ahead, -1, queue.length)
    at = code.op(Op.AND, code.op(Op.ADD, queue.first, offset), _RING)
    code.put(queue.first, code.select(jumps_ahead, at, queue.first))
    code.put(queue.length, code.op(Op.ADD, queue.length, 1))
    active = (ctx.scene.active or ctx.layout.active) if _reads_active(node.body) else 0
    tag = code.op(Op.OR, queue.jobs.index(job) << _SEAT_BITS, active)
    for column, word in zip(queue.columns, [tag, *words], strict=False):
        code.store(column, at, word)


def run_queue(ctx: Emitter, queue: Queue) -> None:
    """Takes entries until none is left. Their blocks are written by `finish_queues`."""
    code, empty = ctx.code, ctx.code.label()
    code.enter(queue.top)
    code.jump_unless(queue.length, empty)
    at = code.snapshot(queue.first)
    queue.taken = (at, code.load(queue.columns[0], at), ctx.scene)
    code.store(queue.columns[0], at, 0)
    code.put(queue.length, code.op(Op.SUB, queue.length, 1))
    following = code.op(Op.AND, code.op(Op.ADD, at, 1), _RING)
    code.put(queue.first, code.select(queue.length, following, 0))
    code.jump(queue.dispatch, empty)


def clear_queues(ctx: Emitter) -> None:
    """Drops all that waits. Only after `finish_queues` are all their slots known."""
    for queue in ctx.layout.queues.values():
        for slots in ((queue.first, queue.length), *queue.columns):
            ctx.code.put_all(slots, (0,) * len(slots))


def finish_queues(ctx: Emitter) -> None:
    """Writes the put-off blocks, which may put off more."""
    code, queues = ctx.code, list[Queue](ctx.layout.queues.values())
    while waiting := [queue for queue in queues if len(queue.labels) < len(queue.jobs)]:
        for queue in waiting:
            queue.labels.append(code.label())
            with code.aside(queue.labels[-1]):
                _write_job(ctx, queue, *queue.jobs[len(queue.labels) - 1])
    for queue in queues:
        assert queue.taken
        *others, last = queue.labels or [queue.top]
        with code.aside(queue.dispatch):
            code.switch(code.op(Op.SHR, queue.taken[1], _SEAT_BITS), dict(enumerate(others)), last)


def _write_job(ctx: Emitter, queue: Queue, body: tree.Body, sentence: str) -> None:
    assert queue.taken
    code, (at, tag, scene), columns = ctx.code, queue.taken, queue.columns[:0:-1]
    for parameter in body.parameters:
        own = [columns.pop() for _ in range(width(parameter.type))]
        ctx.locals[parameter] = tuple(code.load(column, at) for column in own)
        for column in own:
            code.store(column, at, 0)
    active = code.op(Op.AND, tag, (1 << _SEAT_BITS) - 1) if _reads_active(body) else None
    changes = {"active": active, "sentence": sentence, "calls": (body.span,)}
    with ctx.inside(**scene._asdict() | changes):
        ctx.spend(ROUND_WORK, body.span)
        run_block(ctx, body.lines, Mark.LATER)
    code.jump(queue.top)
