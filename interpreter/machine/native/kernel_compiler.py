"""Translates kernels into LLVM. `kernels.py` says what they may contain."""

import ast
import ctypes
import inspect
import struct
import sys
import textwrap
from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter
from threading import Lock
from typing import Any, NamedTuple, TypeVar, cast

from ruleplay.machine.native import kernels
from ruleplay.machine.native.jit import NativeFunction
from ruleplay.machine.native.kernels import INTRINSICS, LANES, VECTOR, Foreign, as_word
from ruleplay.machine.stream import signed

_F = TypeVar("_F", bound=Callable[..., int])


class _Type(NamedTuple):
    llvm: str
    item: "_Type | None" = None
    record: Any = None


_INT, _FLOAT, _VECTOR, _VOID = map(_Type, ("i64", "double", VECTOR, "void"))
_BY_NAME = {
    "int": _INT,
    "bool": _INT,
    "float": _FLOAT,
    "None": _VOID,
    "Vector": _VECTOR,
    "Ints": _Type("ptr", _INT),
    "Floats": _Type("ptr", _FLOAT),
    "Vectors": _Type("ptr", _VECTOR),
    Foreign.__name__: _Type("ptr"),
}
_ON_INTS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "udiv",
    ast.Mod: "urem",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "ashr",
}
_ON_FLOATS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_RELATIONS = {
    ast.Eq: ("icmp eq", "fcmp oeq"),
    ast.NotEq: ("icmp ne", "fcmp une"),
    ast.Lt: ("icmp slt", "fcmp olt"),
    ast.LtE: ("icmp sle", "fcmp ole"),
    ast.Gt: ("icmp sgt", "fcmp ogt"),
    ast.GtE: ("icmp sge", "fcmp oge"),
}


class _Value(NamedTuple):
    type: _Type
    text: str

    def __str__(self) -> str:
        return f"{self.type.llvm} {self.text}"


_lock = Lock()


def native(kernel: _F) -> _F:
    """A kernel that takes no floats and gives an integer, compiled with all that it calls, once
    in a process. Calling it releases the GIL."""
    with _lock:
        return cast(_F, _compiled(kernel))


@cache
def _compiled(kernel: Callable[..., int]) -> Callable[..., int]:
    names: dict[Any, str] = {kernel: "run"}
    texts: list[str] = []
    while len(texts) < len(names):
        texts.append(_Function([*names][len(texts)], names).text())
    parameters = [ctypes.c_int64] * len(_signature(kernel)[0])
    function = NativeFunction(
        "\n".join([kernels.DECLARATIONS, *texts]), parameters, quick=False, keep=True
    )
    return lambda *args: function.run(*map(as_word, args))


@cache
def _source(thing: Any) -> Any:
    if inspect.isclass(thing):  # `getsource` would parse the whole file for each class.
        return next(n for n in _file(thing.__module__) if getattr(n, "name", "") == thing.__name__)
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


@cache
def _file(module: str) -> list[ast.stmt]:
    return ast.parse(inspect.getsource(sys.modules[module])).body


def _type(annotation: ast.expr, owner: Any) -> _Type:
    if isinstance(annotation, ast.Subscript):
        return _Type("ptr", _type(annotation.slice, owner))
    name = ast.unparse(annotation).strip("'")
    return _BY_NAME.get(name) or _Type("ptr", None, attrgetter(name)(sys.modules[owner.__module__]))


@cache
def _signature(function: Any) -> tuple[list[_Type], _Type]:
    node = _source(function)
    return [_type(a.annotation, function) for a in node.args.args], _type(node.returns, function)


@cache
def _fields(record: Any) -> dict[str, _Type]:
    annotated = (line for line in _source(record).body if isinstance(line, ast.AnnAssign))
    return {ast.unparse(line.target): _type(line.annotation, record) for line in annotated}


class _Function:
    def __init__(self, function: Any, names: dict[Any, str]) -> None:
        """`names` gains each kernel that this one calls."""
        self._function, self._names, self._node = function, names, _source(function)
        self._slots: list[str] = []
        self._lines: list[str] = []
        self._variables: dict[str, _Value] = {}
        self._loops: list[tuple[str, str]] = []
        self._count = 0

    def text(self) -> str:
        """The definition."""
        types, result = _signature(self._function)
        parameters = [_Value(of, f"%p{place}") for place, of in enumerate(types)]
        for arg, value in zip(self._node.args.args, parameters, strict=True):
            self._assign(ast.Name(arg.arg), value)
        self._block(self._node.body)
        name = self._names[self._function]
        linkage = "" if name == "run" else "internal"
        head = f"define {linkage} {result.llvm} @{name}({', '.join(map(str, parameters))})"
        last = "ret void" if result == _VOID else "unreachable"
        return "\n".join([head + " nounwind {", *self._slots, *self._lines, last, "}"])

    def _fresh(self, prefix: str) -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def _emit(self, of: _Type, instruction: str) -> _Value:
        name = self._fresh("%v")
        self._lines.append(instruction if of == _VOID else f"{name} = {instruction}")
        return _Value(of, name)

    def _slot(self, of: _Type) -> _Value:
        self._slots.append(f"{(name := self._fresh('%m'))} = alloca {of.llvm}")
        return _Value(of, name)

    def _load(self, place: _Value) -> _Value:
        return self._emit(place.type, f"load {place.type.llvm}, ptr {place.text}, align 4")

    def _store(self, value: _Value, place: _Value) -> None:
        self._lines.append(f"store {self._as(place.type, value)}, ptr {place.text}, align 4")

    def _leave(self, instruction: str, then: str = "") -> None:
        self._lines += [instruction, f"{then or self._fresh('l')}:"]

    def _block(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            try:
                self._statement(statement)
            except Exception as problem:
                problem.add_note(f"{self._function.__name__}: {ast.unparse(statement)[:80]}")
                raise

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, value in zip(targets, [*map(self._value, values)], strict=True):
                    self._assign(target, value)
            case ast.Assign(targets, source):
                value = self._value(source)
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, annotation, ast.expr() as source):
                self._assign(
                    target, self._as(_type(annotation, self._function), self._value(source))
                )
            case ast.AugAssign(target, op, source):
                place = self._place(target)
                self._store(self._operate(op, self._load(place), self._value(source)), place)
            case ast.If(test, body, otherwise):
                yes, no, after = (self._fresh("l") for _ in range(3))
                self._branch(test, yes, no, yes)
                self._block(body)
                self._leave(f"br label %{after}", no)
                self._block(otherwise)
                self._leave(f"br label %{after}", after)
            case ast.While(test, body, []):
                self._loop(test, [], body)
            case ast.For(target, ast.Call(ast.Name("range"), bounds), body, []):
                self._count_through(target, bounds, body)
            case ast.Break() | ast.Continue():
                self._leave(f"br label %{self._loops[-1][isinstance(node, ast.Break)]}")
            case ast.Return(source):
                result = _signature(self._function)[1]
                self._leave(f"ret {self._as(result, self._value(source)) if source else 'void'}")
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(call):
                self._value(call)
            case _:
                raise TypeError(node)

    def _loop(self, test: ast.expr, first: list[ast.stmt], body: list[ast.stmt]) -> None:
        top, inside, after = (self._fresh("l") for _ in range(3))
        self._leave(f"br label %{top}", top)
        self._branch(test, inside, after, inside)
        self._loops.append((top, after))
        self._block([*first, *body])
        self._loops.pop()
        self._leave(f"br label %{top}", after)

    def _count_through(self, name: ast.expr, bounds: list[ast.expr], body: list[ast.stmt]) -> None:
        """Only a step that is written with a minus counts down."""
        given = bounds if bounds[1:] else [ast.Constant(0), *bounds]
        start, stop, step = [*given, ast.Constant(1)][:3]
        at, end, stride = hidden = [ast.Name(self._fresh("#")) for _ in range(3)]
        for target, source in zip(hidden, (start, stop, step), strict=True):
            self._assign(target, self._value(source))
        test = ast.Compare(at, [ast.Gt() if isinstance(step, ast.UnaryOp) else ast.Lt()], [end])
        first = [ast.Assign([name], at, lineno=0), ast.AugAssign(at, ast.Add(), stride)]
        self._loop(test, first, body)

    def _assign(self, target: ast.expr, value: _Value) -> None:
        if isinstance(target, ast.Name) and target.id not in self._variables:
            self._variables[target.id] = self._slot(value.type)
        self._store(value, self._place(target))

    def _place(self, node: ast.expr) -> _Value:
        """An address, with the type of what lies there."""
        match node:
            case ast.Name(name):
                return self._variables[name]
            case ast.Attribute(owner, name):
                record = self._value(owner)
                assert record.type.record
                of, place = _fields(record.type.record)[name], record.type.record.fields[name]
                return self._emit(of, f"getelementptr inbounds i64, {record}, i64 {place}")
            case ast.Subscript(owner, index):
                array, at = self._value(owner), self._as(_INT, self._value(index))
                item = array.type.item
                assert item
                return self._emit(item, f"getelementptr inbounds {item.llvm}, {array}, {at}")
        raise TypeError(node)

    def _known(self, node: ast.expr) -> Any:
        """What a name of the module stands for, or None."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name not in self._variables:
                return self._function.__globals__[name]
            case ast.Attribute(owner, name) if (found := self._known(owner)) is not None:
                return getattr(found, name)
        return None

    def _value(self, node: ast.expr) -> _Value:
        if (constant := self._known(node)) is not None:
            if isinstance(constant, float):
                return _Value(_FLOAT, "0x" + struct.pack(">d", constant).hex())
            return _Value(_INT, str(signed(int(constant))))
        match node:
            case ast.Subscript(owner, ast.Slice(ast.expr() as start, None, None)):
                item = self._place(ast.Subscript(owner, start))
                return _Value(_Type("ptr", item.type), item.text)
            case ast.BinOp(left, op, right):
                return self._operate(op, self._value(left), self._value(right))
            case ast.UnaryOp(ast.USub() | ast.Invert() as sign, operand):
                change = ast.Mult() if isinstance(sign, ast.USub) else ast.BitXor()
                return self._operate(change, self._value(operand), _Value(_INT, "-1"))
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return self._value(ast.IfExp(node, ast.Constant(1), ast.Constant(0)))
            case ast.IfExp(test, body, otherwise):
                yes, no, after = (self._fresh("l") for _ in range(3))
                self._branch(test, yes, no, yes)
                self._store(value := self._value(body), slot := self._slot(value.type))
                self._leave(f"br label %{after}", no)
                self._store(self._value(otherwise), slot)
                self._leave(f"br label %{after}", after)
                return self._load(slot)
            case ast.Call(function, args, []):
                return self._call(function, [*map(self._value, args)])
        return self._load(self._place(node))

    def _branch(self, test: ast.expr, yes: str, no: str, then: str) -> None:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self._branch(operand, no, yes, then)
            case ast.BoolOp(op, [*early, last]):
                for operand in early:
                    on = self._fresh("l")
                    self._branch(operand, *((on, no) if isinstance(op, ast.And) else (yes, on)), on)
                self._branch(last, yes, no, then)
            case ast.Compare(left, relations, rights):
                before = self._value(left)
                for relation, right in zip(relations, rights, strict=True):
                    holds = self._compare(relation, before, before := self._value(right))
                    on = self._fresh("l")
                    self._leave(f"br i1 {holds}, label %{on}, label %{no}", on)
                self._leave(f"br label %{yes}", then)
            case _:
                self._branch(ast.Compare(test, [ast.NotEq()], [ast.Constant(0)]), yes, no, then)

    def _compare(self, relation: ast.cmpop, a: _Value, b: _Value) -> str:
        of = _widest(a, b)
        instruction = _RELATIONS[type(relation)][of == _FLOAT]
        return self._emit(_INT, f"{instruction} {self._as(of, a)}, {self._as(of, b).text}").text

    def _operate(self, op: ast.operator, a: _Value, b: _Value) -> _Value:
        of = _widest(a, b, *[_Value(_FLOAT, "")] * isinstance(op, ast.Div))
        instruction = (_ON_INTS if of == _INT else _ON_FLOATS)[type(op)]
        return self._emit(of, f"{instruction} {self._as(of, a)}, {self._as(of, b).text}")

    def _as(self, of: _Type, value: _Value) -> _Value:
        if value.type == of:
            return value
        if (value.type, of) == (_INT, _FLOAT):
            return self._emit(of, f"sitofp {value} to double")
        if of != _VECTOR:
            raise TypeError(value.type, of)
        lane = self._emit(of, f"fptrunc {self._as(_FLOAT, value)} to float").text
        first = self._emit(of, f"insertelement {VECTOR} poison, float {lane}, i32 0")
        everywhere = f"{VECTOR} poison, <{LANES} x i32> zeroinitializer"
        return self._emit(of, f"shufflevector {first}, {everywhere}")

    def _call(self, node: ast.expr, args: list[_Value]) -> _Value:
        match node:
            case ast.Name("int") if args[0].type == _FLOAT:
                return self._emit(_INT, f"call i64 @llvm.fptosi.sat.i64.f64({args[0]})")
            case ast.Name("int" | "float" as name):
                return self._as(_BY_NAME[name], args[0])
            case ast.Name("abs"):
                negated = self._operate(ast.Mult(), args[0], _Value(_INT, "-1"))
                return self._call(ast.Name("max"), [args[0], negated])
            case ast.Name("min" | "max" as extreme):
                a, b = (self._as(_widest(*args), arg) for arg in args)
                holds = self._compare(ast.Lt() if extreme == "min" else ast.Gt(), b, a)
                return self._emit(a.type, f"select i1 {holds}, {b}, {a}")
        if (function := self._known(node)) is None:
            listed = ", ".join(map(str, args))
            return self._emit(_INT, f"call i64 {self._value(node).text}({listed})")
        types, result = _signature(function)
        args = [self._as(of, arg) for of, arg in zip(types, args, strict=True)]
        if function not in INTRINSICS:
            symbol = self._names.setdefault(function, f"{function.__name__}.{len(self._names)}")
            return self._emit(result, f"call {result.llvm} @{symbol}({', '.join(map(str, args))})")
        results: dict[str, str] = {}
        for line in INTRINSICS[function]:
            filled = line.format(*(arg.text for arg in args), **results)
            last = self._emit(_VOID if line.startswith("call void") else _INT, filled)
            results[f"r{len(results)}"] = last.text
        return _Value(result, last.text)


def _widest(*values: _Value) -> _Type:
    return max((value.type for value in values), key=[_INT, _FLOAT, _VECTOR].index)
