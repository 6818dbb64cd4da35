"""Which rule's sentence may stand beside a line of a trace.

Which of two rules made a change can depend on a secret. So a player's page names the rule only
where every rule that could have written the same line says the same. Everyone knows
whether the set-up is over, so a rule that cannot run at that time is not among them.
"""

from pathlib import PurePath
from typing import NamedTuple

from ruleplay.compiler.scan import scan
from ruleplay.diagnostics.spans import Source
from ruleplay.model.compiled import Compiled, Note
from ruleplay.model.inputs import Site
from ruleplay.runtime.history import Moment
from ruleplay.syntax import tree as syntax


class Reason(NamedTuple):
    """A sentence of the rules, and the file and line of what it speaks for."""

    sentence: str = ""
    place: str = ""


def _reason(cause: Note | Site) -> Reason:
    place = f"{PurePath(cause.span.source.name).name}:{cause.span.line}"
    return Reason(cause.sentence, place) if cause.sentence else Reason()


def _appearance(cause: Note | Site) -> tuple[str, str]:
    """Causes that agree in this may look the same in a trace."""
    return cause.kind, cause.attribute.name if cause.attribute else cause.name


def _shown_at_once(block: syntax.Nodes) -> set[syntax.Node]:
    """The secret decisions of a block that are revealed before anything else happens."""
    shown: set[syntax.Node] = set()
    waiting: list[syntax.Decision] = []
    for line in block:
        if isinstance(line, syntax.Decision) and line.secretly:
            waiting.append(line)
        elif not isinstance(line, syntax.Sentence):
            told = {p.span.text for p in line.places} if isinstance(line, syntax.Reveal) else set()
            for decision in waiting:
                parts = (part for part in decision.parts if isinstance(part, syntax.Part))
                if all(part.variable.text in told for part in parts):
                    shown.add(decision)
            waiting = []
    return shown


def _keeps_secrets(game: Compiled) -> bool:
    nodes = list(syntax.walk(tuple(game.rules.declarations.values())))
    blocks = [getattr(node, part, ()) for node in nodes for part in ("body", "otherwise")]
    shown = {decision for block in blocks for decision in _shown_at_once(block or ())}
    return any(attribute.secret for attribute in game.attributes) or any(
        isinstance(node, syntax.Decision) and node.secretly and node not in shown for node in nodes
    )


def _lines_of(nodes: list[syntax.Node]) -> set[tuple[Source, int]]:
    return {(node.span.source, node.span.line) for node in syntax.walk(tuple(nodes))}


def _never_run(game: Compiled, in_setup: bool) -> set[tuple[Source, int]]:
    """The lines that surely do not run in the set-up, or else after it."""
    rules = game.rules
    setups: list[syntax.Node] = [*rules.all(syntax.Setup)]
    running, idle = (setups, [*rules.turn]) if in_setup else ([*rules.turn], setups)
    if not in_setup and syntax.Later in scan(tuple(setups)).classes:
        running, idle = running + idle, []
    uncalled = {node.name.text: node for node in rules.all(syntax.Procedure)}
    waiting = [*running, *rules.all(syntax.Event)]
    while waiting:
        waiting += [uncalled.pop(name) for name in scan(waiting.pop()).used if name in uncalled]
    return _lines_of([*idle, *uncalled.values()])


class Reasons:
    """For one seat; None sees everything."""

    def __init__(self, game: Compiled, seat: int | None) -> None:
        self._careful = seat is not None and _keeps_secrets(game)
        self._agreed: dict[tuple[bool, str, str], Reason] = {}
        files = {layer.source for layer in game.rules.stack}  # The others are `given` lines.
        causes: list[Note | Site] = [
            *(n for n in game.notes if n.span.source in files),
            *game.sites,
        ]
        for in_setup in (True, False) if self._careful else ():
            idle = _never_run(game, in_setup)
            for cause in causes:
                if (cause.span.source, cause.span.line) not in idle:
                    self._agree((in_setup, *_appearance(cause)), _reason(cause))

    def _agree(self, key: tuple[bool, str, str], own: Reason) -> None:
        other = self._agreed.setdefault(key, own)
        if other != own:
            self._agreed[key] = Reason(own.sentence if own.sentence == other.sentence else "")

    def of(self, cause: Note | Site, moment: Moment) -> Reason:
        """What to say of an input or an effect."""
        if not self._careful:
            return _reason(cause)
        return self._agreed.get((not moment.position.turns, *_appearance(cause)), Reason())
