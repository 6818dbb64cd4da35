"""The text of new rule files."""

import textwrap
from pathlib import Path

from ruleplay.compiler.check.survey import survey
from ruleplay.compiler.compose import compose
from ruleplay.compiler.variants import variants_of
from ruleplay.diagnostics.words import say
from ruleplay.model import values
from ruleplay.sources import loader
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax

_SHOWN = (
    *("option", "board", "die", "setup", "event", "rule", "define", "procedure"),
    *("ending", "ability"),
)


def game(title: str) -> str:
    """A small, whole game."""
    return say("new/game", title=values.quote(title)) + "\n"


def card_game(title: str, path: Path) -> dict[Path, str]:
    """A small, whole game at that path, and the spreadsheet of its cards."""
    sheet = say("new/card-sheet-name")
    return {
        path: say("new/card-game", title=values.quote(title), sheet=sheet) + "\n",
        # Without the mark, Excel does not take the file for UTF-8.
        path.with_name(sheet): "\N{BYTE ORDER MARK}" + say("new/card-sheet") + "\n",
    }


def house_rule(title: str, base: Stack, folder: Path) -> str:
    """A house rule that changes nothing yet, to be saved in `folder`."""
    source, rules = base[-1].source, compose(base)
    phases = [node.name.text for node in rules.turn if isinstance(node, syntax.Phase)]
    decisions = {
        n.name.text for n in survey(tuple(rules.declarations.values())).all(syntax.Decision)
    }
    groups = {"variant": list(variants_of(base)), "phase": phases, "decision": sorted(decisions)}
    for sort, name in rules.declarations:
        if sort in _SHOWN:
            groups.setdefault(sort, []).append(name)
    lines = [
        textwrap.fill(
            f"{say(f'new/names/{sort}')}: {', '.join(names)}",
            100,
            initial_indent="# ",
            subsequent_indent="#   ",
        )
        for sort, names in groups.items()
        if names
    ]
    reference = loader.reference_to(source, folder)
    facts = {"title": values.quote(title), "base": reference, "names": "\n".join(lines)}
    return say("new/house-rule", **facts) + "\n"
