"""Definitions, the score, and the arguments that they and procedures take."""

from collections.abc import Sequence

from ruleplay.compiler.check.constants import resolve_type
from ruleplay.compiler.check.context import Checker, read, signature
from ruleplay.compiler.check.convert import condition, convert, mismatch, number_of, typed, value_of
from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.keys import Key
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import named
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import tree
from ruleplay.model.tree import Body, Expr, Role
from ruleplay.model.types import Number, Type, join
from ruleplay.syntax import tree as syntax

USUAL = "usual"


def _earlier_changes(ctx: Checker, key: Key) -> list[syntax.Addition] | None:
    """In the lines of a change to this value, where it means the usual one: those that it builds
    on."""
    changes, (_, within) = ctx.rules.added_to(key), ctx.scene.names.get(USUAL, (None, None))
    return next((changes[:at] for at, one in enumerate(changes) if one.span == within), None)


def _bind_usual(ctx: Checker, change: syntax.Node, usual: Expr, body: Body) -> None:
    """`usual` does not follow a `for each`, so it is refused where it looks as if it did."""
    parameters = [parameter.name for parameter in body.parameters]
    for loop in survey(change).all(syntax.Mapping) if parameters else ():
        variable, used = loop.variable.text, survey(loop.value)
        if variable in parameters or variable not in used.words():
            for name in (name for name in used.names() if name.text == USUAL):
                key = "misplaced.usual-score" if body.role is Role.SCORE else "misplaced.usual"
                given = parameters if variable in parameters else [variable, *parameters[1:]]
                form = f"{body.name}({', '.join(given)})"
                raise error(key, name.span, variable=variable, form=form)
    ctx.bind(USUAL, usual, change.span)


def parameter_types(ctx: Checker, parameters: syntax.Parameters) -> list[Type]:
    """The declared types of parameters."""

    def resolve() -> list[Type]:
        seen: dict[str, Span] = {}
        for parameter in parameters or ():
            name = parameter.name
            if seen.setdefault(name.text, name.span) != name.span:
                raise error("duplicate", name.span, what=named("parameter", name.text))
        return [resolve_type(ctx, parameter.type) for parameter in parameters or ()]

    return ctx.once(parameters, resolve)


def stand_in(of: Type) -> Type:
    """The type of an argument that nothing gives. Any real number would have a narrower range."""
    return Number(0, 1) if of == Number() else of


def check_count(
    declared: syntax.Definition | syntax.Procedure | syntax.Event | syntax.Ability,
    given: int,
    span: Span,
) -> None:
    """A use must have one value for each parameter."""
    names = [parameter.name.text for parameter in declared.parameters or ()]
    if given != len(names):
        form = declared.name.text + (f"({', '.join(names)})" if names else "")
        key = "argument-count.few" if given < len(names) else "argument-count"
        problem = error(key, span, name=declared.name.text, form=form)
        raise problem.also(declared.name.span, Phrase("label/it-is-declared-here"))


def arguments_for(
    ctx: Checker, declared: syntax.Definition | syntax.Procedure, nodes: syntax.Nodes, span: Span
) -> tuple[Expr, ...]:
    """The values for the parameters of a definition or a procedure."""
    name = declared.name.text
    if name in ctx.scene.procedures and _earlier_changes(ctx, ("define", name)) is None:
        raise error("recursion", span, name=name).also(
            declared.name.span, Phrase("label/it-is-declared-here")
        )
    check_count(declared, len(nodes), span)
    types = parameter_types(ctx, declared.parameters)
    try:
        return tuple([typed(ctx, node, of) for node, of in zip(nodes, types, strict=True)])
    except RuleplayError as problem:
        if any(found.code == "type-mismatch" for found in problem.diagnostics):
            raise problem.also(declared.name.span, Phrase("label/it-is-declared-here")) from None
        raise


def declare_parameters(
    ctx: Checker, parameters: syntax.Parameters, arguments: Sequence[Expr]
) -> tuple[tree.Local, ...]:
    """Each has the type of its argument, which may be narrower than the declared one."""
    return tuple(
        ctx.declare(tree.Local(parameter.name.text, parameter.span, value.type, value))
        for parameter, value in zip(parameters or (), arguments, strict=True)
    )


def use_definition(
    ctx: Checker,
    declared: syntax.Definition,
    arguments: tuple[Expr, ...],
    span: Span,
    wanted: Type | None,
    changes: list[syntax.Addition] | None = None,
) -> Expr:
    """The value of the first case whose condition holds. Each change sees what those before it
    give."""
    scene, name = ctx.scene, declared.name.text
    if changes is None:
        changes = _earlier_changes(ctx, ("define", name))
    if changes is None:
        changes = ctx.rules.added_to(("define", name))
    latest = changes[-1] if changes else declared
    key = (latest, signature(ctx, arguments), wanted, bool(scene.static))
    if key not in ctx.instances:
        body = Body(Role.DEFINITION, name, latest.span, syntax.doc_of(latest))
        with ctx.filling(key, body, procedures=(*scene.procedures, name), assigned=frozenset()):
            body.parameters = declare_parameters(ctx, declared.parameters, arguments)
            usual = None
            if changes:
                own = tuple(map(read, body.parameters))
                usual = use_definition(ctx, declared, own, latest.span, wanted, changes[:-1])
                _bind_usual(ctx, latest, usual, body)
            body.lines = _cases(ctx, name, latest.body, wanted, usual.type if usual else None)
    return _use(ctx.used(key, span), arguments, span)


def _cases(
    ctx: Checker, name: str, body: syntax.Nodes, wanted: Type | None, usual: Type | None
) -> tree.Lines:
    cases = [line for line in body if isinstance(line, syntax.Case)]
    if not cases or cases[-1].condition or body[-1] is not cases[-1]:
        raise error("incomplete.cases", body[-1].span, name=name)
    lines: list[tree.Node] = []
    result: Type | None = None
    for line in body:
        if not isinstance(line, syntax.Case):
            lines.append(ctx.check(line))
            continue
        if line.condition is None and line is not cases[-1]:
            problem = error("no-effect.case", cases[cases.index(line) + 1].span)
            raise problem.also(line.span, Phrase("label/this-always-applies"))
        holds = condition(ctx, line.condition) if line.condition else None
        value = value_of(ctx, line.value, wanted or result or usual)
        if usual and join(usual, value.type) is None:
            raise mismatch(value.type, usual, line.value.span)
        joined = join(result, value.type) if result else value.type
        if result and joined is None:
            raise mismatch(value.type, result, line.value.span)
        result = joined
        lines.append(tree.Case(line.span, holds, value))
    assert result is not None
    return tuple(
        line.but(value=convert(ctx, line.value, result)) if isinstance(line, tree.Case) else line
        for line in lines
    )


def _use(body: Body, arguments: tuple[Expr, ...], span: Span) -> Expr:
    cases = [line for line in body.lines if isinstance(line, tree.Case)]
    of = cases[0].value.type
    for case in cases:
        of = join(of, case.value.type) or of
    first = next(case for case in cases if not case.condition or case.condition.constant != (0,))
    if first.condition and not first.condition.constant:
        return tree.Use(span, of, body, arguments)
    return tree.Use(span, first.value.type, body, arguments).but(folded=first.value.known)


def score_of(ctx: Checker, player: Expr, span: Span, rank: int = 0) -> Expr:
    """One player's score; from rank 1 on, a tie-break."""
    scene, declared = ctx.scene, ctx.rules.score
    if declared is None:
        raise error("incomplete.score", span)
    if not rank and (earlier := _earlier_changes(ctx, ("score", ""))) is not None:
        return _score(ctx, [declared, *earlier], player, span, rank)
    if ("tie-break" if rank else "score") in scene.procedures:
        raise error("recursion", span, name="score")
    changes = [] if rank else ctx.rules.added_to(("score", ""))
    return _score(ctx, [declared, *changes], player, span, rank)


def _score(
    ctx: Checker, steps: list[syntax.Score | syntax.Addition], player: Expr, span: Span, rank: int
) -> Expr:
    scene, latest = ctx.scene, steps[-1]
    key = (latest, rank, signature(ctx, [player]), bool(scene.static))
    if key not in ctx.instances:
        body = Body(Role.SCORE, "score", latest.span, syntax.doc_of(latest))
        with ctx.filling(
            key, body, procedures=(*scene.procedures, "tie-break" if rank else "score")
        ):
            body.parameters = (ctx.declare(tree.Local("player", latest.span, ctx.players, player)),)
            if isinstance(latest, syntax.Score):
                written = (latest.value, *latest.tie_breaks)[rank]
            else:
                usual = _score(ctx, steps[:-1], read(body.parameters[0]), latest.span, rank)
                _bind_usual(ctx, latest, usual, body)
                written = vars(latest.body[-1])["value"]
            body.lines = (tree.Case(latest.span, None, number_of(ctx, written)),)
    return _use(ctx.used(key, span), (player,), span)


def scores(ctx: Checker, span: Span, rank: int = 0) -> tuple[Expr, ...]:
    """Each seat's score."""
    seats = [tree.Literal(span, ctx.players, (seat,)) for seat in range(len(ctx.players))]
    return tuple(score_of(ctx, seat, span, rank) for seat in seats)
