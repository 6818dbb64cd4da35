"""`set up again`: the game begins anew, but for what it keeps."""

from ruleplay.compiler.check.context import Checker, checks
from ruleplay.diagnostics.record import error, unknown
from ruleplay.model import tree
from ruleplay.model.types import PileOf
from ruleplay.syntax import tree as syntax


@checks(syntax.SetUpAgain)
def _set_up_again(ctx: Checker, node: syntax.SetUpAgain) -> tree.SetUpAgain:
    names = {name.text: name.span for name in node.kept or ()}
    known = {attribute.name: attribute for attribute in ctx.attributes}
    for name, span in names.items():
        if name not in known:
            raise unknown("attribute", name, span, known)
        ctx.references[span] = known[name].head
    piles = [(one.name, one.type.item) for one in ctx.attributes if isinstance(one.type, PileOf)]
    kept = {cards: name for name, cards in piles if name in names}
    for other, cards in piles:
        if cards in kept and other not in names:
            raise error("incomplete.kept-piles", names[kept[cards]], name=kept[cards], other=other)
    return tree.SetUpAgain(node.span, frozenset(names), in_turn=not ctx.scene.around.in_setup)
