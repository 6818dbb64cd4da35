"""A position in mid-game, from a trace, for the analyses to go on from."""

from collections.abc import Sequence

from ruleplay.diagnostics.record import RuleplayError
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play
from ruleplay.traces.read import Script
from ruleplay.traces.rejudge.other_rules import Changes
from ruleplay.traces.replay import replay_script


def play_from(
    script: Script, game: str | None, house_rules: Sequence[str], setup: Setup, turn: int | None
) -> Play:
    """The position after a turn, or at the trace's end. The other arguments replace what the
    trace says of itself; if they change anything, only its inputs count."""
    found = replay_script(
        script,
        Changes(game, tuple(house_rules), setup),
        lambda stack, chosen, givens, _marks: Game(stack, chosen, givens),
    )
    play = found.play
    if found.stop and (turn is None or play.turns <= turn):
        raise RuleplayError(*(slip.diagnostic for slip in found.slips or [found.stop]))
    play.release()
    return play if turn is None else play.after_turn(turn)
