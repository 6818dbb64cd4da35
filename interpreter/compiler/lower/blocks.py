"""Blocks, locals, conditions and loops."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import ROUND_WORK, Emitter, Operands, emits
from ruleplay.compiler.lower.jump_tables import jump_by_table, leading_tests
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.compiled import Mark
from ruleplay.model.tree import Lines

_C = TypeVar("_C", tree.Branch, tree.Case)
_NOT_ITS_OWN = (tree.Sentence, tree.Added, tree.Closing)


def run_lines(ctx: Emitter, lines: Lines) -> None:
    """Statements in the present scene. A sentence speaks for what follows it."""
    code, end = ctx.code, ctx.code.label()
    ctx.scene = ctx.scene._replace(block_end=end)
    after_sentence = may_have_left = False
    cases: list[int] = []
    for at, line in enumerate(lines):
        if isinstance(line, tree.Sentence):
            text = (
                f"{ctx.scene.sentence} {line.text}" if after_sentence else spoken_by(ctx, line.text)
            )
            ctx.scene = ctx.scene._replace(sentence=text)
        elif ctx.marks and not isinstance(line, tree.Settle):
            added = isinstance(line, _NOT_ITS_OWN)
            # A phase has a mark of its own, which a `go to` reaches too.
            if may_have_left and not added and not isinstance(line, tree.Phase):
                ctx.mark(line.span, Mark.REST)
            may_have_left = _may_leave(line) or (may_have_left and added)
            ctx.emit(line)
        else:
            if not cases and (tests := leading_tests(_lone_ifs(lines, at), exclusive=True)):
                after = code.label()
                cases = jump_by_table(ctx, tests, after)[::-1]
            if cases and isinstance(line, tree.If):
                code.current = cases.pop()
                run_block(ctx, line.branches[0].body)
                code.enter(after)
            else:
                ctx.emit(line)
        after_sentence = isinstance(line, tree.Sentence)
    code.enter(end)


def spoken_by(ctx: Emitter, text: str) -> str:
    """A sentence, after the title of the card whose ability it belongs to."""
    return ": ".join(filter(None, [ctx.scene.card, text]))


def _lone_ifs(lines: Lines, first: int) -> Iterator[tree.Expr]:
    """The conditions of `if`s in a row that ask about locals which no block between can change."""
    for at in range(first, len(lines)):
        match lines[at]:
            case tree.If(branches=(tree.Branch(condition=condition),), otherwise=()):
                if any(map(_may_change, tree.walk(condition))):
                    return
                yield condition
            case tree.Sentence():
                pass
            case _:
                return


def _may_change(node: tree.Node) -> bool:
    if isinstance(node, tree.Read):
        return node.local.changes
    return isinstance(node, tree.Get | tree.Face | tree.Use | tree.Items | tree.TurnNumber)


def _may_leave(line: tree.Node) -> bool:
    """By its own words, not by the `when`s or the events that it sets off."""
    match line:
        case tree.Leave() | tree.GoTo() | tree.EndGame() | tree.Perform() | cards.Do():
            return True
        case tree.Decision(otherwise=(_, *_)) | tree.SetUpAgain():
            return True
        case tree.Later():
            return any(map(_may_leave, line.body.lines))
    blocks = (getattr(line, part, ()) for part in ("branches", "body", "otherwise"))
    if isinstance(line, tree.Extended):
        return any(map(_may_leave, (*line.before, *line.body, *line.after)))
    return any(_may_leave(inner) for block in blocks for inner in block)


def run_block(ctx: Emitter, lines: Lines, what: Mark = Mark.BRANCH, **changes: object) -> None:
    """Statements in a scene of their own. `what` is their sort for coverage."""
    with ctx.inside(**changes):
        first = next((line for line in lines if not isinstance(line, _NOT_ITS_OWN)), None)
        if first and not isinstance(first, cards.Ability):
            ctx.mark(first.span, what)
        run_lines(ctx, lines)


def bind(ctx: Emitter, local: tree.Local, words: Operands) -> None:
    """Gives a local its value, in slots of its own if it changes later or outlasts its phase."""
    if local.changes or (local.lasting and not local.value):
        ctx.locals[local] = slots = ctx.code.copy(words)
        if local.lasting:
            ctx.layout.lasting.append((local.type, slots))
    else:
        known = local.value and local.value.constant
        ctx.locals[local] = known or tuple(map(ctx.code.snapshot, words))


@emits(tree.Let)
def _let(ctx: Emitter, node: tree.Let) -> None:
    if node.local not in ctx.scene.remembered:
        return bind(ctx, node.local, ctx.value(node.value))
    is_known, *words = slots = ctx.scene.remembered[node.local]
    with ctx.code.when(ctx.code.negate(is_known)):
        ctx.code.put_all(slots, (1, *ctx.value(node.value)))
    bind(ctx, node.local, tuple(words))


@emits(tree.If)
def _if(ctx: Emitter, node: tree.If) -> None:
    code, after = ctx.code, ctx.code.label()
    for branch in in_turn(ctx, node.branches, Mark.BRANCH):
        run_block(ctx, branch.body)
        code.jump(after)
    run_block(ctx, node.otherwise)
    code.enter(after)


def in_turn(ctx: Emitter, choices: Sequence[_C], what: Mark | None = None) -> Iterator[_C]:
    """Gives each where its condition is the first to hold, and then goes on where none does."""
    code, at = ctx.code, 0
    while at < len(choices):
        rest = code.label()
        conditions = (choices[n].condition for n in range(at, len(choices)))
        if tests := [] if ctx.marks else leading_tests(conditions):
            for code.current in jump_by_table(ctx, tests, rest):
                yield choices[at]
                at += 1
        else:
            if at and what and not _is_ability(choices[at]):
                ctx.mark(choices[at].span, what)
            condition = choices[at].condition
            code.jump_unless(ctx.word(condition) if condition else 1, rest)
            yield choices[at]
            at += 1
        code.current = rest


def _is_ability(choice: tree.Node) -> bool:
    return isinstance(choice, tree.Branch) and isinstance(
        next(iter(choice.body), None), cards.Ability
    )


@emits(tree.ForEach)
def _for_each(ctx: Emitter, node: tree.ForEach) -> None:
    after = ctx.code.label()
    ctx.emit(node.items, lambda _item: run_block(ctx, node.body, Mark.LOOP, loop_end=after))
    ctx.code.enter(after)


@emits(tree.Repeat)
def _repeat(ctx: Emitter, node: tree.Repeat) -> None:
    code, after = ctx.code, ctx.code.label()

    def counted(count: tree.Expr) -> None:
        with ctx.counting(tree.range_of(count).high, node.span):
            run_block(ctx, node.body, Mark.LOOP, loop_end=after)

    if count := node.count:
        bitsets.count_up(code, 1, ctx.word(count), lambda _round: counted(count))
        code.enter(after)
        return
    top = code.enter(code.label())
    code.jump_unless(ctx.word(node.condition) if node.condition else 1, after)
    ctx.spend(ROUND_WORK, node.span)
    run_block(ctx, node.body, Mark.LOOP, loop_end=after)
    code.jump(top, after)
