"""Works out the faces of the dice."""

from ruleplay.compiler.check.constants import constant
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import mismatch
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error, within_limit
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import bits, join_words
from ruleplay.model.checked import Die
from ruleplay.model.types import (
    NONE,
    ListOf,
    Number,
    Plain,
    SetOf,
    core,
    join,
)
from ruleplay.syntax import tree as syntax


def declare_dice(ctx: Checker) -> None:
    """The faces of each die."""
    dice = []
    for place, node in enumerate(ctx.rules.all(syntax.Dice)):
        name, span = node.names[0].text, node.faces[0].span
        with ctx.findings.gathering():
            sort: Plain | None = None
            faces: list[int] = []
            for part in node.faces:
                of, words = constant(ctx, part, hint=sort)
                inner = core(of)
                if inner is None or (sort and join(sort, inner) is None):
                    raise mismatch(of, sort or Phrase("wanted/face"), part.span)
                sort = core(join(sort or inner, inner))
                if isinstance(of, SetOf):
                    faces += bits(join_words(words))
                else:
                    faces += words[1 : words[0] + 1] if isinstance(of, ListOf) else words
                within_limit(len(faces), limits.FACES, Phrase("size/faces-of-a-die"), part.span)
            if not faces or sort is None or NONE in faces:
                raise error("empty.die", node.span)
            ctx.budget.spend(len(faces), node.span)
            within_limit(
                max(faces) - min(faces),
                limits.MEMBERS,
                Phrase("size/spread-of-a-dies-faces"),
                node.span,
            )
            sort = Number(min(faces), max(faces)) if isinstance(sort, Number) else sort
            dice.append(Die(name, sort, tuple(faces), span, syntax.has_no_names(node.faces)))
        if len(dice) == place:
            ctx.broken.add(name)
            dice.append(Die(name, Number(0, 0), (0,), span))
    ctx.dice = dice
