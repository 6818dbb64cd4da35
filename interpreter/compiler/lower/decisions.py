"""Decisions: gathers the options, lets the rules narrow them, and waits for the choice."""

from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from math import prod
from typing import NamedTuple

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.blocks import bind, run_block
from ruleplay.compiler.lower.context import Emitter, Operands, emits
from ruleplay.compiler.lower.pile_storage import Pile, whole_pile
from ruleplay.compiler.lower.plans import Trial
from ruleplay.compiler.lower.search_shortcuts import alike_for_all_options
from ruleplay.compiler.lower.whole_board import Question, filled_sets
from ruleplay.machine.instructions import Op, Operand, Slot
from ruleplay.model import tree
from ruleplay.model.compiled import Mark, NoteKind
from ruleplay.model.inputs import Domain, Site, SiteKind
from ruleplay.model.types import NONE, Optional, SetOf, width, words_for

_MOST_SPLIT_BY_TABLE = 1_000
_MOST_WORDS_SEARCHED = 8
"""With more, each `prefer` notes whether it spares any option, since mostly it does not."""


class Judging(NamedTuple):
    """One rule looking at one option."""

    rule: str
    option: Operand | None
    """None if no refusal is to be told."""
    refused: int
    size: int
    preferences: list[tuple[int, tuple[Slot, ...]]]
    """For each `prefer` of the decision, its note and the options that it would drop."""
    binding: Mapping[tree.Prefer, tuple[Operands, int]] | None = None
    """In a wide decision, for each `prefer` a set and the bit that makes it a `must`."""


class _Sifting(NamedTuple):
    """One rule looking at all fields at once."""

    rule: str
    legal: tuple[Slot, ...]
    allowed: Mapping[tree.Must, Operands]


def code_of(ctx: Emitter, domain: Domain, word: Operand) -> Operand:
    """The number of a part's value."""
    return ctx.code.op(Op.SHR if isinstance(domain.type, SetOf) else Op.SUB, word, domain.low)


def word_of(ctx: Emitter, domain: Domain, code: Operand) -> Operand:
    """The inverse of `code_of`."""
    return ctx.code.op(Op.SHL if isinstance(domain.type, SetOf) else Op.ADD, code, domain.low)


def _whole_set(ctx: Emitter, offer: tree.Offer, domain: Domain) -> Operands | None:
    """The options of an offer that is a set or a pile as it stands, which need no loop."""
    items = offer.items
    if (offer.allow and ctx.marks) or domain.low < 0:
        return None
    if (pile := whole_pile(items)) and not offer.wishes:
        words: Operands = (Pile.at(ctx, pile).as_set(),)
    elif isinstance(items, tree.Members) and isinstance(items.collection.type, SetOf):
        question = Question.about(ctx, offer.local, offer.wishes)
        wished = [question.where(wish) if question else None for wish in offer.wishes]
        if not all(wished):
            return None
        words = ctx.value(items.collection)
        for fields in filter(None, wished):
            words = bitsets.combine(ctx.code, Op.AND, words, fields)
    else:
        return None
    moved = bitsets.shifted_down(ctx.code, words, domain.low) if domain.low else words
    return bitsets.padded(moved, words_for(domain.size))


def _candidates(ctx: Emitter, part: tree.Part) -> Operands:
    """What one part could be."""
    code, domain = ctx.code, part.domain
    slots = code.copy([0] * words_for(domain.size))
    for offer in part.offers:
        if whole := _whole_set(ctx, offer, domain):
            if len(part.offers) == 1:
                return whole  # so that a constant one gives a counted loop
            code.put_all(slots, bitsets.combine(code, Op.OR, slots, whole))
            continue

        def admit(item: Operands, offer: tree.Offer = offer) -> None:
            skip = code.label()
            if isinstance(offer.items.item, Optional):
                code.jump_if(code.op(Op.EQ, item[0], NONE), skip)
            if item[0] != NONE:
                ctx.locals[offer.local] = item
                for wish in offer.wishes:
                    code.jump_unless(ctx.word(wish), skip)
                if offer.allow:
                    ctx.mark(offer.allow, Mark.ALLOW)
                bitsets.include(code, slots, code_of(ctx, domain, item[0]))
            code.enter(skip)

        ctx.emit(offer.items, admit)
    return slots


def _promising(ctx: Emitter, parts: tuple[tree.Part, ...]) -> Operands:
    """What the first part could be, without fields for which the next is seen to have no option."""
    code, found = ctx.code, _candidates(ctx, parts[0])
    offers = [offer.items for part in parts[1:2] for offer in part.offers]
    question = Question.about(ctx, parts[0].local, tuple(offers))
    useful: Operands = ()
    for items in offers if question else ():
        if not (fields := question and question.with_any(items)):
            return found
        useful = bitsets.combine(code, Op.OR, useful, fields)
    return bitsets.combine(code, Op.AND, found, useful) if useful else found


def _judge_at_once(ctx: Emitter, node: tree.Decision) -> tuple[Operands, int]:
    """The fields that the first rules leave of a decision's one part, and how many rules those
    are. Each must be plain `must`s that can be asked of the whole board."""
    question = None if node.parts[1:] else Question.about(ctx, node.parts[0].local, node.rules)
    if question is None:
        return (), 0
    legal, calls = ctx.code.copy(_candidates(ctx, node.parts[0])), (*ctx.scene.calls, node.head)
    for done, rule in enumerate(node.rules):
        allowed: dict[tree.Must, Operands] = {}
        for line in rule.body:
            if isinstance(line, tree.Must) and (fields := question.where(line.condition)):
                allowed[line] = fields
            elif not isinstance(line, tree.Sentence):
                return legal, done
        run_block(
            ctx, rule.body, rule=_Sifting(rule.name, legal, allowed), sentence="", calls=calls
        )
    return legal, len(node.rules)


def _options(ctx: Emitter, node: tree.Decision, trial: Trial | None) -> Operands:
    """The legal options, as a set with room for the way out."""
    code = ctx.code
    size = words_for(prod(part.domain.size for part in node.parts) + bool(node.way_out))
    if len(node.parts) == 1 and not node.rules:
        return bitsets.padded(_candidates(ctx, node.parts[0]), size)
    left, judged = _judge_at_once(ctx, node)
    if left and judged == len(node.rules) and not trial:
        return bitsets.padded(left, size)
    legal, start = code.copy([0] * size), code.gap()
    preferences: list[tuple[int, tuple[Slot, ...]]] = []
    spares: dict[int, Slot] = {}
    alike = alike_for_all_options(node) if ctx.scene.plan else ()
    remembered = {let.local: code.copy([0] * (1 + width(let.value.type))) for let in alike}

    def combine(parts: tuple[tree.Part, ...], option: Operand) -> None:
        if parts:
            found = left or _promising(ctx, parts)
            bitsets.each_bit(code, found, lambda at: visit(parts, option, at))
            return
        refused, calls = code.label(), (*ctx.scene.calls, node.head)
        for rule in node.rules[judged:]:
            judging = Judging(rule.name, option, refused, size, preferences)
            run_block(ctx, rule.body, Mark.RULE, rule=judging, sentence="", calls=calls)
        with trial.admitting(option) if trial else nullcontext():
            bitsets.include(code, legal, option)
        for note, dropped in preferences if size > _MOST_WORDS_SEARCHED else ():
            (spares[note],) = code.variables(1)
            spared = code.negate(bitsets.is_stored(code, dropped, option))
            code.put(spares[note], code.op(Op.OR, spares[note], spared))
        code.enter(refused)

    def visit(parts: tuple[tree.Part, ...], so_far: Operand, found: Operand) -> None:
        domain = parts[0].domain
        with ctx.counting(domain.size, node.head):
            ctx.locals[parts[0].local] = (word_of(ctx, domain, found),)
            combine(parts[1:], code.op(Op.ADD, code.op(Op.MUL, so_far, domain.size), found))

    filled_for = filled_sets(ctx, node.parts[0].local, (node.parts[1:], node.rules[judged:]))
    with ctx.inside(remembered=remembered, filled_for=filled_for):
        combine(node.parts, 0)
    with code.filling(start):
        for _, dropped in preferences:
            code.put_all(dropped, [0] * size)
        code.put_all([*spares.values()], [0] * len(spares))
    for note, dropped in preferences:
        idle = code.label()
        code.jump_unless(spares.get(note, 1), idle)
        rest = bitsets.without(code, legal, dropped)
        with code.when(bitsets.occupied(code, rest)):
            outranked = bitsets.combine(code, Op.AND, legal, dropped)
            code.emit(note, *outranked)
            if ctx.marks:
                with code.when(bitsets.occupied(code, outranked)):
                    ctx.mark(ctx.notes[note].span, Mark.REFUSES)
            code.put_all(legal, rest)
        code.enter(idle)
    return legal


def _is_judged_one_by_one(node: tree.Decision) -> bool:
    """Whether each option is known to be legal before the next is looked at."""
    compares = any(isinstance(line, tree.Prefer) for line in tree.walk(node.rules))
    return bool(node.rules or node.parts[1:]) and not compares and not node.way_out


@emits(tree.Decision)
def _decision(ctx: Emitter, node: tree.Decision) -> None:
    code, plan, span = ctx.code, ctx.scene.plan, node.head
    (chooser,) = ctx.locals[node.chooser.local] = ctx.value(node.chooser.value)
    first_block = code.enter(code.label())
    trial = Trial(code) if plan and _is_judged_one_by_one(node) else None
    legal, domains = _options(ctx, node, trial), tuple(part.domain for part in node.parts)
    site = Site(
        SiteKind.DECISION, node.name, span, ctx.scene.sentence, domains, node.secret, node.way_out
    )
    if node.way_out:
        way_out = bitsets.single(code, len(legal), site.combinations)
        if node.way_out_if:
            offered = ctx.word(node.way_out_if)
            way_out = tuple(code.select(offered, word, 0) for word in way_out)
        legal = bitsets.combine(code, Op.OR, legal, way_out)
    if node.way_out_if or not node.way_out:
        with code.when(trial.is_empty() if trial else code.negate(bitsets.occupied(code, legal))):
            without_options(ctx, node, chooser)
    if plan:
        plan.choices.append((code.current, ctx.note(NoteKind.DEAD_END, span, site.name)))
        if node.way_out and not node.way_out_if:
            plan.ways_out[first_block] = code.current
        if trial:
            plan.trials[code.current] = trial
    rest: Operand = code.stop(Op.DECIDE, ctx.site(site), chooser, *legal)
    nothing = code.op(Op.EQ, rest, site.combinations) if node.way_out else 0
    for place, domain in reversed(list(enumerate(domains))):
        own, rest = _split(ctx, rest, domain.size, site.combinations) if place else (rest, 0)
        word = word_of(ctx, domain, own)
        bind(ctx, node.choices[place], (code.select(nothing, NONE, word),))


def _split(ctx: Emitter, option: Operand, size: int, last: int) -> Operands:
    """The number of its last part, and that of the others. A search divides often, and slowly."""
    code, ops = ctx.code, (Op.MOD, Op.DIV)
    if not ctx.scene.plan or last > _MOST_SPLIT_BY_TABLE:
        return tuple(code.op(op, option, size) for op in ops)
    tables = zip(*(divmod(one, size)[::-1] for one in range(last + 1)), strict=True)
    return tuple(code.lookup(table, option) for table in tables)


def without_options(ctx: Emitter, node: tree.Decision, chooser: Operand) -> None:
    """What happens if there is no legal move."""
    if node.otherwise:
        ctx.code.emit(ctx.note(NoteKind.JUMP, node.head))
        run_block(ctx, node.otherwise, Mark.NO_OPTION)
        ctx.code.jump(ctx.scene.block_end)
    elif ctx.scene.plan:
        ctx.scene.plan.give_up(node.head)
    else:
        shown = ("player", node.chooser.local.type)
        ctx.code.fail(ctx.fault("no-option", node.head, shown, name=node.name), chooser)


def _refuse(ctx: Emitter, node: tree.Node, judging: Judging) -> None:
    if judging.option is not None:
        ctx.code.emit(ctx.note(NoteKind.REFUSAL, node.span, judging.rule), judging.option)
    ctx.mark(node.span, Mark.REFUSES)
    ctx.code.jump(judging.refused)


@emits(tree.Must)
def _must(ctx: Emitter, node: tree.Must) -> None:
    code = ctx.code
    judging: Judging | _Sifting | None = ctx.scene.rule
    if isinstance(judging, _Sifting):
        rule, legal, allowed = judging
        tell = partial(code.emit, ctx.note(NoteKind.REFUSAL, node.span, rule))
        bitsets.each_bit(code, bitsets.without(code, legal, allowed[node]), tell)
        return code.put_all(legal, bitsets.combine(code, Op.AND, legal, allowed[node]))
    with code.when(code.negate(ctx.word(node.condition))):
        if judging:
            _refuse(ctx, node, judging)
        else:
            ctx.scene.plan.give_up(node.span, by_must=True)
    if node.condition.span.text not in ("yes", "no"):
        ctx.mark(node.span, Mark.ALLOWS)


@emits(tree.Prefer)
def _prefer(ctx: Emitter, node: tree.Prefer) -> None:
    code = ctx.code
    judging: Judging | None = ctx.scene.rule
    if judging is None:
        with (
            code.when(ctx.scene.plan.binds(node)),
            code.when(code.negate(ctx.word(node.condition))),
        ):
            ctx.scene.plan.give_up(node.span, by_must=True)
        return
    if judging.binding:
        binds = bitsets.has(code, *judging.binding[node])
        with code.when(binds), code.when(code.negate(ctx.word(node.condition))):
            _refuse(ctx, node, judging)
        return
    assert judging.option is not None
    dropped = code.variables(judging.size)
    judging.preferences.append((ctx.note(NoteKind.OUTRANKED, node.span, judging.rule), dropped))
    with code.when(code.negate(ctx.word(node.condition))):
        bitsets.include(code, dropped, judging.option)
