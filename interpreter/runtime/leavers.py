"""Finds the line that has left nobody to take a turn."""

import attrs

from ruleplay.diagnostics.record import Diagnostic
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.brought import FINAL_PLACE, OUT_OF_ROUND
from ruleplay.model.compiled import Compiled
from ruleplay.runtime import history
from ruleplay.runtime.effects import effects_of
from ruleplay.runtime.history import Moment


def at_last_leaver(found: Diagnostic, game: Compiled, last: Moment) -> Diagnostic:
    """The fault of a turn for nobody, moved to where the last player left. Others stay."""
    if found.key != "no-option.player":
        return found
    for moment in history.backwards(last):
        for effect in reversed([*effects_of(game, moment)]):
            held = effect.note.attribute
            is_leaving = held and held.name in (FINAL_PLACE, OUT_OF_ROUND)
            if held and is_leaving and effect.new != held.start[effect.owner]:
                moved = attrs.evolve(found, span=effect.note.span)
                return moved.also(found.span, Phrase("label/turn-is-due"))
    return found
