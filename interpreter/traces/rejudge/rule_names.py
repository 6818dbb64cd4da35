"""Names the rule that a line of a rule file belongs to."""

from ruleplay.diagnostics.spans import Span
from ruleplay.model import tree
from ruleplay.model.checked import CheckedGame

Key = tuple[str, str]
"""The sort and the name of a declaration or a phase."""


def declaration_at(game: CheckedGame, span: Span) -> Key:
    """The phase, or else the declaration, that holds a place. Both words are empty if none does."""
    phases = [(("phase", p.name), p.span) for p in game.turn.lines if isinstance(p, tree.Phase)]
    for key, outer in (*phases, *((key, one.span) for key, one in game.declarations.items())):
        if outer.source is span.source and outer[1:3] <= span[1:3] < outer[3:5]:
            return key
    return "", ""


def name_at(game: CheckedGame, span: Span) -> str:
    """Such as `event head_start`, `rule colour_only` or `phase gift`."""
    return " ".join(declaration_at(game, span)).strip()


def sentence_over(game: CheckedGame, span: Span) -> str:
    """The sentence just above the statement that begins at a place, if there is one."""
    inner = (part for node in game.nodes() for part in vars(node).values())
    for block in (*(body.lines for body in game.bodies), *inner):
        above: list[str] = []
        for line in block if isinstance(block, tuple) else ():
            if isinstance(line, tree.Node) and line.span == span:
                return " ".join(above)
            above = [*above, line.text] if isinstance(line, tree.Sentence) else []
    return ""
