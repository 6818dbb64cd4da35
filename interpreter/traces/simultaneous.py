"""Inputs that are made at one moment, and that a trace may therefore give in any order."""

from collections import deque
from collections.abc import Sequence

from ruleplay.model.inputs import SiteKind
from ruleplay.runtime.effects import effects_of
from ruleplay.runtime.play import GameFault, Play
from ruleplay.syntax import tree as syntax
from ruleplay.traces.lines import InputLine, head_of, value_of

MOST_TOGETHER = 512
"""How many lines ahead an input is looked for."""


def in_game_order(play: Play, lines: Sequence[syntax.Node]) -> list[syntax.Node] | None:
    """The first few lines in the order in which the game asks for them, if they are the dice of
    one roll, the deals of one turn, or secret decisions in a row. The very first is among them."""
    waiting: dict[str, deque[InputLine]] = {}
    for line in lines:
        if not isinstance(line, InputLine) or type(line) is not type(lines[0]):
            break
        if head_of(line) in waiting and not isinstance(line, syntax.DealLine):
            break
        waiting.setdefault(head_of(line), deque()).append(line)
    probe, order = play.copy(), list[syntax.Node]()
    while lines[0] not in order:
        site = probe.site
        if not site or not _belongs(play, probe):
            return None
        if waiting.get(probe.head):
            order.append(line := waiting[probe.head].popleft())
            option = site.option(value_of(line)[0])
        elif site.kind is SiteKind.DEAL and len(probe.legal) == 1:
            option = probe.legal[0]
        else:
            return None
        if option is None or option not in probe.legal:
            break  # The follower refuses it, at its own line.
        try:
            probe.answer(option)
        except GameFault:
            break
    return order


def _belongs(first: Play, later: Play) -> bool:
    """Whether what a play waits for goes together with what an earlier one waited for."""
    one, other = first.site, later.site
    assert one and other
    if later.turns != first.turns or one.kind != other.kind:
        return False
    if one.kind is SiteKind.ROLL and later.last is not first.last:
        # One line of the rules may note each face as it rolls, but nothing may happen to a player.
        between = (e.note.attribute for e in effects_of(later.game.compiled, later.last))
        return all(one.span == other.span and found and not found.seats for found in between)
    return one.kind is not SiteKind.DECISION or other.secret
