"""Answers a question about steps and rays for all fields at once, by shifting sets of fields.

Whatever depends on the field in question is known by one thing only: for which fields it *meets* a
set, which means that it is in that set or has a member in it. A truth holds where it meets {yes}.
So a question is followed from the outside in, and each step in it moves the set one step back.
"""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import Emitter, Operands
from ruleplay.machine.instructions import WORD_BITS, Op, Operand, split_words
from ruleplay.model import ray_nodes as rays
from ruleplay.model import tree
from ruleplay.model.tree import Expr, Items
from ruleplay.model.types import NONE, TRUTH, Kind, ListOf, Optional, SetOf, core, words_for
from ruleplay.model.ways import Ways

_NO, _YES = (1,), (2,)
_MOST_WRITTEN_OUT = 12
"""Members of a kind, such as directions, that a loop may go over."""
_FIELDS_A_SHIFT = 4
"""A step on a grid is one shift. One that needs a shift for every few fields gains nothing."""
_MOST_INSTRUCTIONS = 6_000

_T = TypeVar("_T")


class _Unfit(Exception):
    """The question must be asked field by field."""


class _Field(Enum):
    IN_QUESTION = auto()
    OF_AN_OUTER_QUESTION = auto()


class _Depends(NamedTuple):
    value: Expr
    names: "_Names"


class _Fixed(NamedTuple):
    words: Operands


_Names = Mapping[tree.Local, _Field | _Depends | _Fixed]


def looks_along(root: object) -> Ways | None:
    """The ways that some lines or their definitions follow, if they do."""
    for node in tree.walk(root):
        if isinstance(node, tree.Ahead | rays.Ray | rays.Beyond):
            return node.walk.ways
        if isinstance(node, tree.Use):
            if "ways" not in vars(node.body):
                vars(node.body)["ways"] = looks_along(node.body.lines)
            if ways := vars(node.body)["ways"]:
                return ways  # type: ignore[no-any-return]
    return None


class Question:
    """About each field in turn, which a local stands for."""

    def __init__(self, ctx: Emitter, local: tree.Local, kind: Kind, ways: Ways | None) -> None:
        self._ctx, self._code, self._ways = ctx, ctx.code, ways
        self._fields, self._names = local.type, {local: _Field.IN_QUESTION}
        self._all: Operands = _everything(len(kind))
        self._nothing: Operands = (0,) * len(self._all)
        self._last_instruction = 0
        self._conditions: dict[object, tuple[Operands, _Names]] = {}
        """Those answered in this attempt. The names are kept, so that their id stays theirs."""

    @classmethod
    def about(cls, ctx: Emitter, local: tree.Local, lines: object) -> "Question | None":
        """None unless it is likely to pay. Coverage must see each field on its own."""
        if not ctx.for_speed or ctx.marks or not isinstance(local.type, Kind):
            return None
        ways = looks_along(lines)
        follows_its_ways = ways and not ways.goes_round and ways.kind is local.type
        if follows_its_ways or (ways is None and len(local.type) > WORD_BITS):
            return cls(ctx, local, local.type, ways)
        return None

    def where(self, condition: Expr) -> Operands | None:
        """The fields for which a condition holds."""
        return self._attempt(lambda: self._meets(condition, _YES, self._names))

    def with_any(self, items: Expr | Items) -> Operands | None:
        """The fields for which there are some items."""
        return self._attempt(lambda: self._any(items, self._names))

    def _attempt(self, write: Callable[[], _T]) -> _T | None:
        """All parts are worked out, even those that `and` or an empty loop would pass over. So
        what could fail is left in a block to which nothing leads."""
        ctx, code = self._ctx, self._code
        before, size, faults, scene = code.current, code.size, len(ctx.faults), ctx.scene
        code.current = first = code.label()
        self._last_instruction = size + _MOST_INSTRUCTIONS
        self._conditions.clear()
        try:
            ctx.scene = scene._replace(repeats=1)
            found = write()
            if len(ctx.faults) > faults:
                raise _Unfit
        except _Unfit:
            code.current, code.size = before, size
            return None
        finally:
            ctx.scene = scene
        with code.aside(before):
            code.jump(first)
        return found

    def _both(self, a: Operands, b: Operands) -> Operands:
        if self._all in (a, b):
            return b if a == self._all else a
        return bitsets.combine(self._code, Op.AND, a, b)

    def _either(self, a: Operands, b: Operands) -> Operands:
        return bitsets.combine(self._code, Op.OR, a, b)

    def _not(self, fields: Operands) -> Operands:
        return bitsets.combine(self._code, Op.XOR, fields, self._all)

    def _if(self, truth: Operand, fields: Operands) -> Operands:
        return tuple(self._code.select(truth, word, 0) for word in fields)

    def _fixed(self, value: Expr, names: _Names) -> Operands:
        """The words of what is the same for every field."""
        if _depends(value, names):
            raise _Unfit
        known = {local: one.words for local, one in names.items() if isinstance(one, _Fixed)}
        self._ctx.locals.update(known)
        return self._ctx.value(value)

    def _meaning(self, value: Expr, names: _Names) -> _Depends | _Fixed:
        if _depends(value, names):
            return _Depends(value, names)
        return _Fixed(self._fixed(value, names))

    def _as_set(self, value: Expr, names: _Names) -> Operands:
        code, words, size = self._code, self._fixed(value, names), len(_kind_of(value))
        if isinstance(value.type, SetOf):
            return bitsets.padded(words, words_for(size))
        present = code.op(Op.LT, NONE, words[0]) if isinstance(value.type, Optional) else 1
        one = bitsets.single(code, words_for(size), code.select(present, words[0], 0))
        return self._if(present, one)

    def _any(self, node: Expr | Items, names: _Names) -> Operands:
        return self._meets(node, _everything(len(_kind_of(node))), names)

    def _meets(self, node: Expr | Items, wanted: Operands, names: _Names) -> Operands:
        """The fields for which a value, or one of some items, meets a set."""
        code = self._code
        self._ctx.budget.spend(1, node.span)
        if code.size > self._last_instruction:
            raise _Unfit
        if isinstance(node, Expr) and core(node.type) is None:
            self._fixed(node, names)
            return self._nothing
        _kind_of(node)
        if isinstance(node, Expr) and not _depends(node, names):
            common = bitsets.combine(code, Op.AND, self._as_set(node, names), wanted)
            return self._if(bitsets.occupied(code, common), self._all)
        match node:
            case tree.Read():
                meaning = names[node.local]
                if isinstance(meaning, _Depends):
                    return self._meets(meaning.value, wanted, meaning.names)
                if meaning is _Field.IN_QUESTION:
                    return wanted
            case tree.Convert(value=inner):
                if isinstance(node.to, Optional) or not isinstance(inner.type, Optional):
                    return self._meets(inner, wanted, names)
            case (
                tree.Single(item=inner)
                | rays.Perhaps(item=inner)
                | tree.Only(value=inner)
                | tree.Members(collection=inner)
            ):
                return self._meets(inner, wanted, names)
            case tree.Collect():
                return self._meets(node.items, wanted, names)
            case tree.Union():
                found = self._nothing
                for part in node.sets:
                    found = self._either(found, self._meets(part, wanted, names))
                return found
            case tree.Without():
                rest = bitsets.without(code, wanted, self._fixed(node.right, names))
                return self._meets(node.left, rest, names)
            case tree.Use():
                return self._definition(node, wanted, names)
            case tree.Comprehension():
                return self._comprehension(node, wanted, names)
            case tree.Ahead() | rays.Ray() | rays.Beyond():
                return self._along(node, wanted, names)
            case Expr() if node.type is TRUTH and wanted in (_NO, _YES):
                holds = self._holds(node, names)
                return holds if wanted == _YES else self._not(holds)
        raise _Unfit

    def _holds(self, node: Expr, names: _Names) -> Operands:
        match node:
            case tree.Not():
                return self._meets(node.operand, _NO, names)
            case tree.Logic():
                sides = (self._meets(side, _YES, names) for side in (node.left, node.right))
                return (self._both if node.op is Op.AND else self._either)(*sides)
            case tree.Builtin(name="any", arguments=(things,)):
                if _kind_of(things) is TRUTH:
                    return self._meets(things, _YES, names)
                return self._any(things, names)
            case tree.Builtin(name="all", arguments=(truths,)):
                return self._not(self._meets(truths, _NO, names))
            case tree.Contains(item=item, among=among) if isinstance(item.type, SetOf):
                every = _everything(len(_kind_of(item)))
                outside = bitsets.without(self._code, every, self._as_set(among, names))
                return self._not(self._meets(item, outside, names))
            case tree.Contains(item=one, among=other):
                one, other = (other, one) if _depends(other, names) else (one, other)
                return self._meets(one, self._as_set(other, names), names)
            case tree.Compare(operator="is", left=one, right=other):
                one, other = (other, one) if _depends(other, names) else (one, other)
                if core(tree.bare(other).type) is None:
                    self._fixed(other, names)
                    return self._not(self._any(one, names))
                if isinstance(other.type, Kind):
                    return self._meets(one, self._as_set(other, names), names)
        raise _Unfit

    def _definition(self, node: tree.Use, wanted: Operands, names: _Names) -> Operands:
        given = zip(node.body.parameters, node.arguments, strict=True)
        inner = {parameter: self._meaning(value, names) for parameter, value in given}
        found, undecided = self._nothing, self._all
        for line in node.body.lines:
            if isinstance(line, tree.Let):
                inner = {**inner, line.local: self._meaning(line.value, inner)}
            elif isinstance(line, tree.Case):
                here = undecided
                if line.condition:
                    here = self._both(here, self._meets(line.condition, _YES, inner))
                    undecided = self._both(undecided, self._not(here))
                here = self._both(here, self._meets(line.value, wanted, inner))
                found = self._either(found, here)
        # What a name stands for must not be able to fail, even if nothing uses it.
        for meaning in inner.values():
            if isinstance(meaning, _Depends):
                self._is_safe(meaning.value, meaning.names)
        return found

    def _is_safe(self, value: Expr, names: _Names) -> None:
        if not isinstance(value, tree.Read):
            self._meets(value, _YES if value.type is TRUTH else self._nothing, names)

    def _comprehension(self, node: tree.Comprehension, wanted: Operands, names: _Names) -> Operands:
        def selected(inner: _Names, member: int | None = None) -> Operands:
            found, key = self._meets(node.value, wanted, inner), (node, id(names), member)
            if node.condition is None:
                return found
            if key not in self._conditions:
                self._conditions[key] = self._meets(node.condition, _YES, inner), names
            return self._both(self._conditions[key][0], found)

        if isinstance(node.local.type, SetOf):
            raise _Unfit
        if node.local.type is self._fields:
            outer = _Field.OF_AN_OUTER_QUESTION
            inner = {n: one if isinstance(one, _Fixed) else outer for n, one in names.items()}
            fitting = selected({**inner, node.local: _Field.IN_QUESTION})
            return self._meets(node.source, fitting, names)
        return self._for_each(
            node.source, names, lambda one: selected({**names, node.local: _Fixed((one,))}, one)
        )

    def _for_each(
        self, things: Expr | Items, names: _Names, ask: Callable[[int], Operands]
    ) -> Operands:
        """The fields for which a member of a small kind is among some things, and fits."""
        of = things.item if isinstance(things, Items) else tree.bare(things).type
        if len(_kind_of(things)) > _MOST_WRITTEN_OUT or isinstance(of, Optional):
            raise _Unfit
        found, held = self._nothing, None
        if isinstance(things, Expr) and not _depends(things, names):
            held = self._as_set(things, names)
        for member in range(len(_kind_of(things))):
            if held:
                present = self._if(bitsets.has(self._code, held, member), self._all)
            else:
                present = self._meets(things, (1 << member,), names)
            if present != self._nothing:
                found = self._either(found, self._both(present, ask(member)))
        return found

    def _along(
        self, node: tree.Ahead | rays.Ray | rays.Beyond, wanted: Operands, names: _Names
    ) -> Operands:
        code, ways, walk = self._code, self._ways, node.walk
        assert ways
        if isinstance(node, tree.Ahead):
            (steps,) = self._fixed(node.steps, names)
            if not isinstance(steps, int):
                raise _Unfit
        else:
            over = self._fixed(node.over, names) if node.over else self._all
            if isinstance(node, rays.Ray):
                wanted = self._both(wanted, over)
            else:
                wanted = bitsets.without(code, wanted, over)

        def by_row(row: int) -> Operands:
            if isinstance(node, tree.Ahead):
                assert isinstance(steps, int)
                return self._meets(walk.start, self._back(wanted, row, steps), names)
            # Each round doubles the length of the runs that are known to lead to a wanted field.
            leads, clear, run = wanted, over, 1
            while run < ways.longest and not (wanted == over and isinstance(node, rays.Ray)):
                leads = self._either(leads, self._both(clear, self._back(leads, row, run)))
                clear, run = self._both(clear, self._back(clear, row, run)), 2 * run
            return self._meets(walk.start, self._back(leads, row, 1), names)

        if not ways.rows or walk.route.constant == (NONE,):
            self._fixed(walk.route, names)
            return by_row(0)
        return self._for_each(walk.route, names, lambda label: by_row(ways.rows[label]))

    def _back(self, fields: Operands, row: int, steps: int) -> Operands:
        """The fields from which so many steps lead to one of these."""
        ways = self._ways
        assert ways
        shifts = self._ctx.once((Question, ways, row, steps), lambda: ways.shifts(row, steps))
        if len(shifts) > 1 + ways.fields // _FIELDS_A_SHIFT:
            raise _Unfit
        found = self._nothing
        for distance, ends in shifts.items():
            found = self._either(found, bitsets.moved(self._code, fields, ends, -distance))
        return found


def filled_sets(ctx: Emitter, local: tree.Local, lines: object) -> dict[tree.Use, Operands]:
    """For lines that change nothing and run for many fields: where each definition of just that
    field is not empty. For the other fields it need not be worked out."""
    found = {}
    for node in tree.walk(lines):
        match node:
            case tree.Use(type=SetOf(), arguments=(tree.Read() as field,)) if field.local is local:
                question = Question.about(ctx, local, node)
                if question and (fields := question.with_any(node)):
                    found[node] = fields
    return found


def _everything(members: int) -> Operands:
    return split_words((1 << members) - 1, words_for(members))


def _kind_of(node: Expr | Items) -> Kind:
    of = node.item if isinstance(node, Items) else node.type
    if not isinstance(kind := core(of), Kind) or isinstance(of, ListOf):
        raise _Unfit
    return kind


def _depends(value: Expr, names: _Names) -> bool:
    read = (node.local for node in tree.walk(value) if isinstance(node, tree.Read))
    return any(local in names and not isinstance(names[local], _Fixed) for local in read)
