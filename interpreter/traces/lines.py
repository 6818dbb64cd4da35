"""What the lines of a trace say, apart from any game."""

from ruleplay.diagnostics.spans import Span
from ruleplay.model import values
from ruleplay.syntax import tree as syntax

InputLine = syntax.RollLine | syntax.DealLine | syntax.DecisionLine
EffectLine = (
    syntax.ChangeLine
    | syntax.SetChangeLine
    | syntax.RevealLine
    | syntax.MoveLine
    | syntax.PileLine
    | syntax.AbilityLine
)


class Gap(syntax.Node):
    """Stands for some inputs that are not known, or for those of one whole turn."""

    least: int
    most: int
    is_turn: bool = False
    option: int | None = None
    """The value, if only the name before it is unknown."""


def head_of(line: InputLine) -> str:
    """The part of an input before its colon, without quotes."""
    if isinstance(line, syntax.DecisionLine):
        return f"{line.player.text} {line.decision.text}"
    if isinstance(line, syntax.RollLine):
        return f"roll {line.die.text}"
    return f"deal {values.path_text(line.place)}"


def value_of(line: InputLine) -> tuple[values.Data, Span]:
    """What an input says after its colon, and where."""
    nodes = line.values if isinstance(line, syntax.DecisionLine) else (line.value,)
    last = nodes[-1].span
    return values.literals(nodes), nodes[0].span._replace(
        end_line=last.end_line, end_column=last.end_column
    )
