"""A strategy's own program. It gives one move a rank in each `prefer`, and leaves the game's
program as it is."""

from collections.abc import Iterator
from contextlib import contextmanager

from ruleplay.compiler.lower import bitsets, selections
from ruleplay.compiler.lower.context import Emitter, Layout, Operands, emits
from ruleplay.compiler.lower.decision_points import DecisionPoints
from ruleplay.compiler.lower.decisions import word_of
from ruleplay.diagnostics.record import error
from ruleplay.machine.assemble import assemble
from ruleplay.machine.builder import Builder
from ruleplay.machine.instructions import NOWHERE, Instruction, Op, Operand, Slot
from ruleplay.model import steps, strategies, tree
from ruleplay.model.attributes import ACTIVE_ADDRESS, Attribute
from ruleplay.model.checked import CheckedGame
from ruleplay.model.inputs import Site
from ruleplay.model.strategies import FAILED, FAULT, LAST, RANKS, Advice, Rank, Strategy, nodes_in
from ruleplay.model.types import NONE, Optional, blank, width

_LUCK_BITS = 31
_PRIME, _MULTIPLIER = (1 << _LUCK_BITS) - 1, 950_706_376
"""A Lehmer generator gives each `chance` its number. It needs no more than 62 bits."""


class _Code(Builder):
    """A fault spoils only its own line, since an earlier one may have dropped the move."""

    escape = 0
    report: tuple[Slot, ...] = ()

    def fail(self, fault: int, *args: Operand) -> None:
        with self.when(self.negate(self.report[FAULT])):
            told = (fault + 1, *args)[: len(self.report)]
            self.put_all(self.report[: len(told)], told)
        self.jump(self.escape)


def lower_strategy(
    game: CheckedGame, rules: DecisionPoints, advice: dict[int, Advice], then: str
) -> Strategy:
    """`advice` is by site."""
    lines = {site: len(_preferences(one.lines)) for site, one in advice.items()}
    most_steps = max((_most_steps(rules.sites[site]) for site in advice), default=1)
    ctx = _Ranker(game, rules, most_steps, max(lines.values(), default=0))
    code, done = ctx.code, ctx.code.label()
    labels = {site: code.label() for site in advice}
    code.switch(ctx.inputs[strategies.SITE], labels, done)
    for site, code.current in labels.items():
        ctx.rank(site, advice[site])
        code.jump(done)
    code.current = done
    code.close(Instruction(Op.END, NOWHERE, (0,)))
    looking = frozenset(
        site
        for site, one in advice.items()
        if any(isinstance(node, strategies.After) for node in nodes_in(one.lines))
    )
    program = assemble(code)
    return Strategy(program, rules.state_size, most_steps, lines, looking, tuple(ctx.faults), then)


def _preferences(root: object) -> list[tree.Node]:
    return [node for node in tree.walk(root) if isinstance(node, tree.Prefer | Rank)]


def _most_steps(site: Site) -> int:
    each = (len(steps.bases(part)) if part.most is None else 1 + part.most for part in site.parts)
    return bool(site.way_out) + sum(each) if site.wide else 1


class _Ranker(Emitter):
    code: _Code

    def __init__(self, game: CheckedGame, rules: DecisionPoints, moves: int, lines: int) -> None:
        super().__init__(for_speed=True)
        self.code = code = _Code()
        self.layout = Layout(code)
        self._game, self._rules = game, rules
        self._state, self._later = code.keep(rules.state_size), code.keep(rules.state_size)
        self.inputs, outputs = code.keep(strategies.STEPS + moves), code.keep(RANKS + lines)
        code.report, self._rank_slots = outputs[:RANKS], outputs[RANKS:]
        code.put(outputs[FAULT], 0)
        self.layout.attributes = self._attributes(self._state)
        self.chances: dict[tree.Node, Operand] = {}
        self._is_way_out: Operand = 0
        self._ranks: dict[tree.Node, Slot] = {}
        self._spoilt: dict[tree.Local, Slot] = {}
        """For each `let`, whether it could not be worked out."""

    def _attributes(self, state: tuple[Slot, ...]) -> dict[Attribute, list[tuple[Slot, ...]]]:
        return {
            one: [state[one.address + word * one.count :][: one.count] for word in range(words)]
            for one in self._game.attributes
            if one.address is not None and (words := width(one.type))
        }

    def rank(self, site: int, advice: Advice) -> None:
        code = self.code
        self._recall(site, advice)
        self.locals[advice.chooser] = (self.inputs[strategies.SEAT],)
        self._read_move(self._rules.sites[site], advice)
        self._ranks = dict(zip(_preferences(advice.lines), self._rank_slots, strict=False))
        for line, slot in self._ranks.items():
            code.put(slot, strategies.UNRANKED if isinstance(line, Rank) else 1)
        luck: Operand = self.inputs[strategies.LUCK]
        for node in nodes_in(advice.lines):
            if isinstance(node, strategies.Chance):
                luck = code.op(Op.MOD, code.op(Op.MUL, luck, _MULTIPLIER), _PRIME)
                self.chances[node] = luck
        self._lines(advice.lines)

    def _recall(self, site: int, advice: Advice) -> None:
        """Finds in the game's state whatever the lines read besides attributes."""
        rules, layout, point = self._rules, self.layout, self._rules.points[site]
        held = rules.held[site]

        def found(words: Operands, node: tree.Node) -> Operands:
            if any(isinstance(word, Slot) and word.address not in held for word in words):
                raise error("forgotten", node.span, text=node.span.text, name=advice.decision.name)
            return tuple(self._state[held[w.address]] if isinstance(w, Slot) else w for w in words)

        layout.active = self._state[ACTIVE_ADDRESS]
        layout.dice = [
            (die, self._state[held.get(slot.address, 0)]) for die, slot in rules.layout.dice
        ]
        nodes = list(nodes_in(advice.lines))
        own = {getattr(node, "local", None) for node in nodes if not isinstance(node, tree.Read)}
        own.update(p for node in nodes if isinstance(node, tree.Use) for p in node.body.parameters)
        who = tree.bare(advice.decision.chooser.value)
        for node in nodes:
            match node:
                case tree.Read() if isinstance(who, tree.Read) and node.local is who.local:
                    self.locals[node.local] = (self.inputs[strategies.SEAT],)
                case tree.Read() if node.local in point.locals and node.local not in own:
                    self.locals[node.local] = found(point.locals[node.local], node)
                case tree.Face():
                    dice = node.die.constant or [n for n, fits in enumerate(node.fits) if fits]
                    found(tuple(rules.layout.dice[die][1] for die in dice), node)
                case tree.Active() if point.active and isinstance(who, tree.Active):
                    layout.active = self.inputs[strategies.SEAT]
                case tree.Active() if point.active:
                    layout.active = self.code.variable(*found((point.active,), node))
                case tree.TurnNumber() if rules.layout.turn_number:
                    number = found((rules.layout.turn_number,), node)
                    layout.turn_number = self.code.variable(*number)
                case tree.TurnNumber() if rules.layout.restarts:
                    found((Slot(NOWHERE),), node)
                case tree.TurnNumber():
                    layout.turn_number = self.inputs[strategies.TURNS]

    def _read_move(self, site: Site, advice: Advice) -> None:
        """`steps.read`, on the machine."""
        code, taken = self.code, self.inputs[strategies.STEPS :]
        if not site.wide:
            rest: Operand = taken[0]
            self._is_way_out = code.op(Op.EQ, rest, site.combinations) if site.way_out else 0
            for local, domain in reversed(list(zip(advice.parts, site.parts, strict=True))):
                word = word_of(self, domain, code.op(Op.MOD, rest, domain.size))
                rest = code.op(Op.DIV, rest, domain.size)
                self.locals[local] = (code.select(self._is_way_out, NONE, word),)
            return
        self._is_way_out = taken[0] if site.way_out else 0
        at = code.variable(int(bool(site.way_out)))

        def step(ahead: Operand = 0) -> Operand:
            return code.snapshot(code.load(taken, code.op(Op.ADD, at, ahead)))

        for local, part in zip(advice.parts, advice.decision.parts, strict=True):
            domain = part.domain
            if domain.most is None:
                number: Operand = 0
                for place, base in reversed(list(enumerate(bases := steps.bases(domain)))):
                    number = code.op(Op.ADD, code.op(Op.MUL, number, base), step(place))
                word = word_of(self, domain, number)
                self.locals[local] = (code.select(self._is_way_out, NONE, word),)
                code.put(at, code.op(Op.ADD, at, len(bases)))
                continue
            count, chosen = step(), code.copy(blank(domain.type))

            def pick(nth: Operand, part: tree.Part = part, into: tuple[Slot, ...] = chosen) -> None:
                selections.add(code, part, into, code.op(Op.ADD, step(nth), part.domain.low))

            bitsets.count_up(code, 1, count, pick)
            self.locals[local] = chosen
            used = code.op(Op.ADD, domain.most if site.secret else count, 1)
            code.put(at, code.op(Op.ADD, at, used))

    def _lines(self, lines: tree.Lines) -> None:
        code = self.code
        for line in lines:
            failed, after = code.label(), code.label()
            match line:
                case tree.Let():
                    self.locals[line.local] = slots = code.copy(blank(line.local.type))
                    self._spoilt[line.local] = code.variable(1)
                    code.put_all(slots, self._attempt(line.value, after))
                    code.put(self._spoilt[line.local], 0)
                case tree.Prefer():
                    code.put(self._ranks[line], self._attempt(line.condition, failed)[0])
                case Rank():
                    (word,) = self._attempt(line.value, failed)
                    none = isinstance(line.value.type, Optional) and code.op(Op.EQ, word, NONE)
                    word = code.select(none or 0, 0, word)
                    value = word if line.most else code.op(Op.SUB, 0, word)
                    code.put(self._ranks[line], code.select(none or 0, LAST, value))
                case tree.If():
                    self._branches(line, failed, after)
            code.jump(after, failed)
            for one in _preferences(line):
                worst = LAST if isinstance(one, Rank) else 0
                code.put(self._ranks[one], code.select(self._is_way_out, worst, FAILED))
            code.enter(after)

    def _branches(self, node: tree.If, failed: int, after: int) -> None:
        """A condition that asks what the way out does not have is not met by it."""
        code = self.code
        for branch in node.branches:
            unknown, rest = code.label(), code.label()
            code.jump_unless(self._attempt(branch.condition, unknown)[0], rest)
            self._lines(branch.body)
            code.jump(after, unknown)
            code.branch(self._is_way_out, rest, failed, rest)
        self._lines(node.otherwise)

    def _attempt(self, value: tree.Expr, failed: int) -> Operands:
        self.code.escape = failed
        for node in tree.walk(value):
            if isinstance(node, tree.Read) and node.local in self._spoilt:
                self.code.jump_if(self._spoilt[node.local], failed)
        return self.value(value)

    @contextmanager
    def looking_ahead(self) -> Iterator[None]:
        """Attributes are those where the move leads. Names and dice keep their meaning."""
        now = self.layout.attributes, self._known
        self.layout.attributes, self._known = self._attributes(self._later), {}
        yield
        self.layout.attributes, self._known = now


@emits(strategies.After)
def _after(ctx: _Ranker, node: strategies.After) -> Operands:
    ctx.locals[node.winners] = (ctx.inputs[strategies.WINNERS],)
    with ctx.looking_ahead():
        return ctx.value(node.value)


@emits(strategies.Chance)
def _chance(ctx: _Ranker, node: strategies.Chance) -> Operands:
    code, times, out_of = ctx.code, ctx.word(node.times), ctx.word(node.out_of)
    ctx.ensure(code.op(Op.LT, 0, out_of), "empty.chance", node.span, out_of)
    drawn = code.op(Op.SHR, code.op(Op.MUL, ctx.chances[node], out_of), _LUCK_BITS)
    return (code.op(Op.LT, drawn, times),)
