"""Decisions with too many options to list. The machine asks for one in the small steps that
`model/steps.py` describes, and offers a step only if a search finds a legal move that has it."""

from collections.abc import Callable
from functools import partial

from ruleplay.compiler.lower import bitsets, selections
from ruleplay.compiler.lower.blocks import bind, run_block
from ruleplay.compiler.lower.context import Emitter, Operands, Visit
from ruleplay.compiler.lower.decisions import Judging, code_of, without_options, word_of
from ruleplay.compiler.lower.search_shortcuts import bounds_on, only_counts, reads
from ruleplay.diagnostics import limits
from ruleplay.machine.instructions import Op, Operand, Slot
from ruleplay.model import steps, tree
from ruleplay.model.compiled import Mark, NoteKind
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import NONE, Optional, blank, bounds, words_for

_Admit = Callable[[Operand, Callable[[Visit], object]], None]
"""Offers a step, given a loop over the values of its part that have it."""


class Asking:
    """One wide decision being lowered. Parts go by their place in it."""

    def __init__(self, ctx: Emitter, node: tree.WideDecision) -> None:
        self._ctx, self._code, self._node, self._parts = ctx, ctx.code, node, node.parts
        domains, head = tuple(part.domain for part in node.parts), node.head
        site = Site(SiteKind.DECISION, node.name, head, ctx.scene.sentence, domains, node.secret)
        self._site = ctx.site(site._replace(way_out=node.way_out, wide=True))
        # A rule is tried as soon as the last part that it reads is known, to cut searches short.
        self._rules: list[list[tree.Rule]] = [[] for _ in node.parts]
        for rule in node.rules:
            read = reads(rule)
            places = [place for place, part in enumerate(node.parts) if part.local in read]
            self._rules[max(places, default=0)].append(rule)
        self._prefers = [one for one in tree.walk(node.rules) if isinstance(one, tree.Prefer)]
        self._binding = ctx.code.copy([0] * words_for(len(self._prefers) + 1))
        """The `prefer`s that can be met, from bit 1 on."""
        self._tries = ctx.code.variable(0)
        self._too_many = ctx.fault("limit.wide", head, name=node.name, limit=limits.WIDE_TRIES)
        (self._chooser,) = ctx.locals[node.chooser.local] = ctx.value(node.chooser.value)
        self._out: Operand = 0
        """Whether the way out was taken."""

    def emit(self) -> None:
        """The whole decision."""
        code, node = self._code, self._node
        with self._ctx.inside(repeats=1):
            possible = self._any_move()
        if node.way_out:
            self._out = self._stop([code.op(Op.OR, possible, 1 << steps.WAY_OUT)])
        else:
            with code.when(code.negate(possible)):
                without_options(self._ctx, node, self._chooser)
        chosen = []
        for place, part in enumerate(self._parts):
            with self._ctx.inside(repeats=1):
                value = self._ask_several(place) if part.counts else self._ask_one(place)
                self._verify(place, value)
            chosen.append(value if part.counts else (code.select(self._out, NONE, value[0]),))
        for local, value in zip(node.choices, chosen, strict=True):
            bind(self._ctx, local, value)

    def _later(self, place: int) -> object:
        return self._parts[place + 1 :], *map(tuple, self._rules[place + 1 :])

    def _matters_later(self, place: int) -> bool:
        return self._parts[place].local in reads(self._later(place))

    def _all_alike(self, place: int) -> bool:
        """Whether any things will do for a part, if they are as many."""
        part = self._parts[place]
        judges = part.offers, tuple(self._rules[place]), self._later(place)
        return all(only_counts(judges, one) for one in (part.local, part.offers[0].local))

    def _any_move(self) -> Operand:
        """Whether there is a legal move. It also finds the `prefer`s that leave one."""
        code, possible = self._code, self._code.variable(0)

        def attempt(prefer: Operand) -> None:
            before, found, after = code.copy(self._binding), code.label(), code.label()
            bitsets.include(code, self._binding, prefer)
            self._search(0, found)
            code.put_all(self._binding, before)
            code.jump(after, found)
            code.put(possible, 1)
            code.enter(after)

        if self._prefers:
            bitsets.count_up(code, 0, len(self._prefers), attempt)
        else:
            attempt(0)
        return possible

    def _search(self, place: int, found: int) -> None:
        """Jumps to `found` if the parts from this one on can be chosen."""
        if place == len(self._parts):
            return self._code.jump(found)
        part = self._parts[place]
        each = partial(self._each_value, place)
        if part.counts:
            each = partial(selections.each_choice, self._ctx, part, self._all_alike(place))
        self._search_among(place, each, found)

    def _search_among(self, place: int, each: Callable[[Visit], object], found: int) -> None:
        code, after = self._code, self._code.label()

        def attempt(value: Operands) -> None:
            refused = code.label()
            self._count_try()
            self._judge(place, value, refused, telling=False)
            self._search(place + 1, found)
            code.jump(refused if self._matters_later(place) else after, refused)

        each(attempt)
        code.enter(after)

    def _count_try(self) -> None:
        code = self._code
        code.put(self._tries, code.op(Op.ADD, self._tries, 1))
        with code.when(code.op(Op.LT, limits.WIDE_TRIES, self._tries)):
            code.fail(self._too_many)

    def _judge(self, place: int, value: Operands, refused: int, telling: bool) -> None:
        ctx, part = self._ctx, self._parts[place]
        ctx.locals[part.local] = value
        for offer in part.offers if part.counts else ():
            ctx.locals[offer.local] = value
            for wish in offer.wishes:
                self._code.jump_unless(ctx.word(wish), refused)
        binding = {one: (self._binding, bit) for bit, one in enumerate(self._prefers, 1)}
        calls = (*ctx.scene.calls, self._node.head)
        for rule in self._rules[place]:
            judging = Judging(rule.name, 0 if telling else None, refused, 0, [], binding)
            run_block(ctx, rule.body, Mark.RULE, rule=judging, sentence="", calls=calls)

    def _each_value(
        self, place: int, visit: Visit, rest: Operand = 0, modulus: int = 1, narrow: bool = True
    ) -> None:
        """The values of a part that is one thing, if their numbers leave that rest."""
        ctx, code, part = self._ctx, self._code, self._parts[place]
        domain = part.domain

        def admit(offer: tree.Offer, item: Operands) -> None:
            skip = code.label()
            if isinstance(offer.items.item, Optional):
                code.jump_if(code.op(Op.EQ, item[0], NONE), skip)
            if item[0] != NONE:
                if modulus > 1:
                    own = code.op(Op.MOD, code_of(ctx, domain, item[0]), modulus)
                    code.jump_unless(code.op(Op.EQ, own, rest), skip)
                ctx.locals[offer.local] = item
                for wish in offer.wishes:
                    self._count_try()
                    code.jump_unless(ctx.word(wish), skip)
                if offer.allow:
                    ctx.mark(offer.allow, Mark.ALLOW)
                visit(item)
            code.enter(skip)

        def stride(offer: tree.Offer, numbers: tree.Numbers) -> None:
            first, last = self._ends(place, numbers, narrow)
            ahead = code.op(Op.MOD, code.op(Op.SUB, word_of(ctx, domain, rest), first), modulus)
            first = code.op(Op.ADD, first, ahead)

            def at(count: Operand) -> None:
                admit(offer, (code.op(Op.ADD, first, code.op(Op.MUL, count, modulus)),))

            bitsets.count_up(code, 0, code.op(Op.DIV, code.op(Op.SUB, last, first), modulus), at)

        for offer in part.offers:
            if isinstance(offer.items, tree.Numbers):
                stride(offer, offer.items)
            else:
                ctx.emit(offer.items, partial(admit, offer))

    def _ends(self, place: int, numbers: tree.Numbers, narrow: bool = True) -> Operands:
        """The first and the last of some numbers, less those that a rule plainly forbids."""
        ctx, code, local = self._ctx, self._code, self._parts[place].local
        ends = code.copy([ctx.word(numbers.first), ctx.word(numbers.last)])
        for bound in (b for rule in self._rules[place] if narrow for b in bounds_on(local, rule)):
            with code.when(selections.fit(code, *ends)):
                value = code.op(Op.ADD, ctx.word(bound.value), bound.offset)
                sides = (ends[0], value) if bound.lower else (value, ends[1])
                with code.when(code.op(Op.LT, *sides)):
                    ctx.mark(bound.must.span, Mark.REFUSES)
                    code.put(ends[not bound.lower], value)
        return ends

    def _stop(self, offered: bitsets.Words) -> Slot:
        ctx, node = self._ctx, self._node
        if ctx.scene.plan:
            dead_end = ctx.note(NoteKind.DEAD_END, node.head, node.name)
            ctx.scene.plan.choices.append((self._code.current, dead_end))
        return self._code.stop(Op.DECIDE, self._site, self._chooser, *offered)

    def _offered(
        self, place: int, size: int, idle: Operand, gather: Callable[[_Admit], object]
    ) -> tuple[Slot, ...]:
        """The steps that lead to a legal move. One that is only for show offers just 0."""
        code, part = self._code, self._parts[place]
        offered = code.copy([code.select(idle, 1, 0), *[0] * (words_for(size) - 1)])
        wished = part.counts and any(offer.wishes for offer in part.offers)
        judged = wished or self._rules[place] or self._matters_later(place)

        def admit(step: Operand, each: Callable[[Visit], object]) -> None:
            found, after = code.label(), code.label()
            if judged:
                self._search_among(place, each, found)
            elif part.counts:
                code.jump(found)
            else:
                each(lambda _value: code.jump(found))
            code.jump(after, found)
            bitsets.include(code, offered, step)
            code.enter(after)

        with code.when(code.negate(idle)):
            code.put(self._tries, 0)
            gather(admit)
        return offered

    def _ask_one(self, place: int) -> Operands:
        ctx, code, part = self._ctx, self._code, self._parts[place]
        number: Operand = 0
        weight, bases = 1, steps.bases(part.domain)

        def values(admit: _Admit) -> None:
            def visit(value: Operands) -> None:
                admit(code_of(ctx, part.domain, value[0]), lambda inner: inner(value))

            self._each_value(place, visit)

        def digits(admit: _Admit) -> None:
            def visit(digit: Operand) -> None:
                rest = code.op(Op.ADD, number, code.op(Op.MUL, digit, weight))
                each = partial(self._each_value, place, rest=rest, modulus=weight * base)
                admit(digit, each)

            if weight == 1:
                self._tell_range(place)
            bitsets.count_up(code, 0, base - 1, visit)

        for base in bases:
            step = self._stop(
                self._offered(place, base, self._out, digits if bases[1:] else values)
            )
            number = code.op(Op.ADD, number, code.op(Op.MUL, step, weight))
            weight *= base
        return (word_of(ctx, part.domain, number),)

    def _tell_range(self, place: int) -> None:
        ctx, code, part = self._ctx, self._code, self._parts[place]
        ends = code.copy([limits.NUMBER, -limits.NUMBER])

        def widen(first: Operand, last: Operand) -> None:
            with (
                code.when(code.op(Op.LT, NONE, first)),
                code.when(selections.fit(code, first, last)),
            ):
                least = code.least(ends[0], first)
                code.put_all(ends, [least, code.most(ends[1], last)])

        for items in (offer.items for offer in part.offers):
            if isinstance(items, tree.Numbers):
                widen(*self._ends(place, items))
            else:
                ctx.emit(items, lambda item: widen(item[0], item[0]))
        code.emit(ctx.note(NoteKind.OFFERED, part.span), *ends)

    def _ask_several(self, place: int) -> Operands:
        ctx, code, part = self._ctx, self._code, self._parts[place]
        domain, most = part.domain, part.domain.most or 0
        low, high = bounds(domain.item)
        the_only_one = high - low + 1
        chosen = code.copy(blank(domain.type))
        each_filling = partial(selections.each_filling, code, part, self._all_alike(place))

        def counts(admit: _Admit) -> None:
            pool = selections.pool(ctx, part)
            first, last = selections.counts(ctx, part)
            code.emit(ctx.note(NoteKind.OFFERED, part.span), first, last, *pool)

            def visit(count: Operand) -> None:
                admit(count, partial(each_filling, pool, chosen, count))

            bitsets.count_up(code, first, code.least(last, pool[0]), visit)

        def things(left: Operand, admit: _Admit) -> None:
            pool = selections.pool(ctx, part, chosen)

            def fillings(thing: Operand, visit: Visit) -> None:
                rest, more = code.copy(pool), code.copy(chosen)
                selections.remove(code, rest, thing)
                selections.add(code, part, more, thing)
                each_filling(rest, more, left, visit)

            selections.each_different(
                code, pool, lambda it: admit(code.op(Op.SUB, it, low), partial(fillings, it))
            )

        def pick(nth: Operand) -> None:
            idle = code.op(Op.LT, count, nth) if self._node.secret else 0
            gather = partial(things, code.op(Op.SUB, count, nth))
            offered = self._offered(place, the_only_one + 1, idle, gather)
            step = code.variable(0)
            alone = code.op(Op.EQ, bitsets.size(code, offered), 1)
            with code.when(code.negate(idle)), code.when(alone):
                bitsets.each_bit(code, offered, partial(code.put, step))
                bitsets.include(code, offered, the_only_one)
            answer = self._stop(offered)
            with code.when(code.negate(idle)):
                thing = code.select(code.op(Op.EQ, answer, the_only_one), step, answer)
                selections.add(code, part, chosen, code.op(Op.ADD, thing, low))

        count = self._stop(self._offered(place, most + 1, self._out, counts))
        bitsets.count_up(code, 1, most if self._node.secret else count, pick)
        return chosen

    def _verify(self, place: int, value: Operands) -> None:
        """No legal move fails here. A refused one is forced this far, to learn the rule."""
        ctx, code, part = self._ctx, self._code, self._parts[place]
        offered, refused, after = code.label(), code.label(), code.label()
        code.jump_if(self._out, after)
        if not part.counts:
            code.put(self._tries, 0)
            number = code_of(ctx, part.domain, value[0])
            self._each_value(place, lambda _: code.jump(offered), number, part.domain.size, False)
            code.jump(refused)
        code.enter(offered)
        self._judge(place, value, refused, telling=True)
        code.jump(after, refused)
        code.fail(self._too_many)
        code.enter(after)
