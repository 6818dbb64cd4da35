"""The text of new rule files."""

import textwrap
from pathlib import Path

from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.compose import compose, variants_of
from ruleplay.model import values
from ruleplay.sources import loader
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax

_GAME = """\
game {title}
  "Race to the goal. The first to arrive wins."
players 2 to 4

die die: 1 to 6

board path:
  track start, 1 to 20, goal
  5, 13: boost(3)

each player has pawn: Field = start

turn:
  phase moving:
    "Roll the die, and move your pawn that many fields."
    roll die
    move active.pawn for die steps
  phase finishing:
    "Whoever reaches the goal wins."
    if active.pawn is goal: active wins

event boost(length: Number):
  "Whoever lands here moves on by the number shown."
  on landing: move piece for length steps

example "A boost carries a pawn further":
  players Ada, Ben
  roll die: 5
  expect Ada.pawn is 8
"""

_HOUSE_RULE = """\
game {title}
  "Say here what your house rule changes."
extends {base}

# Write your changes here: a new declaration, or a line that begins with set, replace, remove,
# before, after, add phase or change. These are the names that you can use:
#
{names}

example "The game begins":
  "Put an example of your own rule here."
  expect active in players
"""

_SHOWN = {
    "option": "options",
    "board": "boards",
    "die": "dice",
    "setup": "setups",
    "event": "events",
    "rule": "rules",
    "define": "definitions",
    "procedure": "procedures",
    "ending": "round endings",
    "ability": "abilities",
}


def game(title: str) -> str:
    """A small, whole game."""
    return _GAME.format(title=values.quote(title))


def house_rule(title: str, base: Stack, folder: Path) -> str:
    """A house rule that changes nothing yet, to be saved in `folder`."""
    source, rules = base[-1].source, compose(base)
    phases = [node.name.text for node in rules.turn if isinstance(node, syntax.Phase)]
    decisions = {
        n.name.text for n in survey(tuple(rules.declarations.values())).all(syntax.Decision)
    }
    groups = {"variants": list(variants_of(base)), "phases": phases, "decisions": sorted(decisions)}
    for sort, name in rules.declarations:
        if sort in _SHOWN:
            groups.setdefault(_SHOWN[sort], []).append(name)
    lines = [
        textwrap.fill(
            f"{heading}: {', '.join(names)}", 100, initial_indent="# ", subsequent_indent="#   "
        )
        for heading, names in groups.items()
        if names
    ]
    reference = loader.reference_to(source, folder)
    return _HOUSE_RULE.format(title=values.quote(title), base=reference, names="\n".join(lines))
