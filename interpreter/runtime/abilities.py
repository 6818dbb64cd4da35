"""Names the card whose ability is being done, also in a shared block or in a procedure."""

from itertools import takewhile

import attrs

from ruleplay.diagnostics.record import Diagnostic
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import values
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.runtime.history import Moment, backwards


def with_card(found: Diagnostic, game: Compiled, last: Moment) -> Diagnostic:
    """A refusal or a fault at the end of a moment, with the innermost ability that is not over."""
    turn, heads, done = last.position.turns, {site.span for site in game.sites}, 0
    for moment in takewhile(lambda one: one.position.turns == turn, backwards(last)):
        for number, *args in reversed(moment.told):
            note = game.notes[number]
            if note.kind is NoteKind.JUMP and note.span not in heads:  # It has left them all.
                return found
            done += (note.kind is NoteKind.DONE) - (note.kind is NoteKind.ABILITY)
            if done < 0 and note.type:
                card = values.show(note.type, args)
                within = Phrase("refusal/in-ability", name=note.name, card=card)
                return attrs.evolve(found, reasons=(*found.reasons, within))
    return found
