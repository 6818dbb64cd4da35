"""What may be said of the rule that caused an input or an effect.

Which of two rules made a change can depend on a secret. So a player's narration names the rule only
where every rule that could have written the same line says the same. Everyone knows
whether the set-up is over, so a rule that cannot run at that time is not among them.
"""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

from ruleplay.diagnostics.spans import Source
from ruleplay.model import tree
from ruleplay.model.card_nodes import Show
from ruleplay.model.checked import CheckedGame
from ruleplay.model.compiled import Compiled, Note
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.outline import blocks_of
from ruleplay.model.summary import Summary, summary_of
from ruleplay.model.tree import Role


class Cause(NamedTuple):
    """Whatever is left as it is here is not known."""

    sentence: str = ""
    place: str = ""
    """The file and the line."""
    event: str = ""
    by_active: bool = False
    """Whether it stands in the turn itself, and is done once."""
    lands: bool = False
    """Whether a piece that it moves sets off the events of its field."""


def _appearance(cause: Note | Site) -> tuple[str, str]:
    """Causes that agree in this may look the same in a trace."""
    name = cause.attribute.name if cause.attribute else cause.name
    target = cause.target if isinstance(cause, Note) else None
    return cause.kind, f"{name} {target.name}" if target else name


def _shown_at_once(block: tree.Lines) -> set[tree.Decision]:
    """The secret decisions of a block that are revealed before anything else happens."""
    shown: set[tree.Decision] = set()
    waiting: list[tree.Decision] = []
    for line in block:
        if isinstance(line, tree.Decision) and line.secret and not line.otherwise:
            waiting.append(line)
        elif not isinstance(line, tree.Sentence):
            places = line.shown if isinstance(line, Show) and not line.viewers else ()
            told = {place.local for place in places if isinstance(place, tree.Read)}
            shown.update(decision for decision in waiting if told.issuperset(decision.choices))
            waiting = []
    return shown


def _keeps_secrets(game: CheckedGame) -> bool:
    nodes = list(game.nodes())
    blocks = [body.lines for body in game.bodies] + [b for node in nodes for b in blocks_of(node)]
    shown = {decision for block in blocks for decision in _shown_at_once(block)}
    return any(attribute.secret for attribute in game.attributes) or any(
        isinstance(node, tree.Decision) and node.secret and node not in shown for node in nodes
    )


def _lines_of(blocks: Iterable[tree.Lines]) -> set[tuple[Source, int]]:
    return {(node.span.source, node.span.line) for node in tree.walk(tuple(blocks))}


def _never_run(game: CheckedGame, in_setup: bool) -> set[tuple[Source, int]]:
    """The lines that surely do not run in the set-up, or else after it."""
    put_off = (body for body in game.bodies if body.role is Role.LATER)
    first, watches = {*game.setups, *game.round_setups}, game.triggers * (not in_setup)
    if not in_setup:
        again = any(isinstance(node, tree.SetUpAgain) for node in game.nodes())
        first -= set() if again else set(game.setups)
        first |= {game.turn, *put_off, *game.round_endings}
    running = first.union(Summary(watches).runs, *(summary_of(body).runs for body in first))
    everything = _lines_of([game.triggers, *(body.lines for body in game.bodies)])
    return everything - _lines_of([watches, *(body.lines for body in running)])


class Causes:
    """For one seat; None sees everything."""

    def __init__(self, game: Compiled, seat: int | None) -> None:
        rules = game.tree
        rolls_in_secret = any(site.secret and site.kind is SiteKind.ROLL for site in game.sites)
        self.careful = seat is not None and (rolls_in_secret or _keeps_secrets(rules))
        """Whether the way that the rules took may depend on what the seat has not seen."""
        self._events = [one for one in rules.declarations.values() if one.sort == "event"]
        in_turn = list(tree.walk(rules.turn.lines))
        loops = tuple(one for one in in_turn if isinstance(one, tree.ForEach | tree.Later))
        self._own_lines = {(n.span.source, n.span.line) for n in in_turn} - _lines_of([loops])
        nodes = list(rules.nodes())
        self._landings = {n.span for n in nodes if isinstance(n, tree.Move) and not n.quiet}
        self._is_quiet = {n.span: n.quiet for n in nodes if isinstance(n, tree.Perform)}
        self._known: dict[int, Cause] = {}
        self._agreed: dict[tuple[bool, str, str], Cause] = {}
        files = {file.source for file in rules.files}  # The others are `given` lines.
        causes: list[Note | Site] = [
            *(n for n in game.notes if n.span.source in files),
            *game.sites,
        ]
        for in_setup in (True, False) if self.careful else ():
            idle = _never_run(rules, in_setup)
            for cause in causes:
                if (cause.span.source, cause.span.line) not in idle:
                    self._agree((in_setup, *_appearance(cause)), self._own(cause))

    def _own(self, cause: Note | Site) -> Cause:
        if id(cause) not in self._known:
            span = cause.span
            spans = (span, *reversed(cause.calls)) if isinstance(cause, Note) else (span,)
            events = (one.name for at in spans for one in self._events if one.span.has_line_of(at))
            calls = takewhile(self._is_quiet.__contains__, spans[1:])  # A `when` begins afresh.
            self._known[id(cause)] = Cause(
                cause.sentence,
                f"{PurePath(span.source.name).name}:{span.line}" if cause.sentence else "",
                next(events, ""),
                (span.source, span.line) in self._own_lines,
                span in self._landings and not any(map(self._is_quiet.get, calls)),
            )
        return self._known[id(cause)]

    def _agree(self, key: tuple[bool, str, str], own: Cause) -> None:
        other = self._agreed.setdefault(key, own)
        shared = {name: it for name, it in own._asdict().items() if it == getattr(other, name)}
        self._agreed[key] = Cause(**shared)

    def of(self, cause: Note | Site, turn: int) -> Cause:
        """What to say of an input or an effect."""
        if not self.careful:
            return self._own(cause)
        return self._agreed.get((not turn, *_appearance(cause)), Cause())
