"""`later`: puts a block off to a phase, with the values that its names have now."""

from ruleplay.compiler.check.blocks import lines_of
from ruleplay.compiler.check.context import Checker, Circumstances, checks, read
from ruleplay.compiler.check.convert import condition
from ruleplay.compiler.check.places import local_named
from ruleplay.compiler.check.survey import survey
from ruleplay.diagnostics.spans import Span
from ruleplay.model import tree
from ruleplay.syntax import tree as syntax


@checks(syntax.Later)
def _later(ctx: Checker, node: syntax.Later) -> tree.Later:
    if node.phase.text not in ctx.phases:
        raise ctx.unknown_phase(node.phase)
    decisions = (("decision", one.name.text) for one in survey(node.body).all(syntax.Decision))
    added = (one for key in decisions for one in ctx.rules.added_to(key))
    used = {name.text: name.span for name in survey((*added, *node.body)).names()}
    meanings: dict[str, tuple[tree.Expr, Span]] = {}
    parameters, arguments = [], []
    for name in sorted(used.keys() & ctx.scene.names.keys()):
        value, declared = local_named(ctx, name, used[name]), ctx.scene.names[name][1]
        # A piece stays a place, so what is kept is whose it is.
        arguments.append(value.owner if isinstance(value, tree.Get) else value)
        parameters.append(tree.Local(name, declared, arguments[-1].type))
        kept = read(parameters[-1])
        meanings[name] = value.but(owner=kept) if isinstance(value, tree.Get) else kept, declared
    key = (node, *((name, m.type, vars(m).get("attribute")) for name, (m, _) in meanings.items()))
    if key not in ctx.instances:
        body = ctx.instances[key] = tree.Body(tree.Role.LATER, node.phase.text, node.span)
        body.parameters = tuple(parameters)

        def fill() -> None:
            around, assigned = Circumstances(in_phase=True), survey(node).assigned()
            with ctx.elsewhere(around=around, assigned=assigned):
                ctx.scene.names.update(meanings)
                body.lines = lines_of(ctx, node.body)

        ctx.put_off.append(fill)
    first_if = condition(ctx, node.first_if) if node.first_if else None
    return tree.Later(node.span, ctx.instances[key], tuple(arguments), first_if)


def check_put_off(ctx: Checker) -> None:
    """The blocks that were put off, which may put off more."""
    while ctx.put_off:
        ctx.put_off.pop(0)()
