"""Names the rules that keep running in an endless loop."""

from collections import Counter
from collections.abc import Iterator

import attrs

from ruleplay.diagnostics.record import Diagnostic
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.executor import Note as Told
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.runtime.history import Moment, MomentKind

_LEAST_ROUNDS = 30
"""A loop is stopped after a thousand rounds or more. What ran less often only led up to it."""
_MOST_MARKED = 6


def with_cycle(found: Diagnostic, game: Compiled, moment: Moment) -> Diagnostic:
    """The error with the lines of the cycle marked, and a sentence on what they are."""
    told = Counter(_told_in_the_loop(game, moment))
    cycle = [key for key, count in told.items() if count >= _LEAST_ROUNDS]
    notes = [game.notes[number] for number, *_ in cycle]
    events = list(dict.fromkeys(note.name for note in notes if note.kind is NoteKind.EVENT))
    members = game.fields.members if game.fields else ()
    fields = dict.fromkeys(members[key[1]] for key in cycle if len(key) > 1)
    placed = [
        (game.events[event][field].span, Phrase("cycle/field-has", field=field, event=event))
        for field in fields
        for event in events
        if field in game.events[event]
    ]
    running = [
        note
        for note in notes
        if note.kind in (NoteKind.EVENT, NoteKind.CHANGE, NoteKind.MOVED, NoteKind.JUMP)
    ]
    lines = {note.span[:2]: note.span for note in reversed(running)}
    if found.span:
        lines.pop(found.span[:2], None)
    marked = [(span, Phrase("cycle/part")) for span in lines.values()]
    for span, label in [*placed, *sorted(marked, key=lambda pair: pair[0].line)][:_MOST_MARKED]:
        found = found.also(span, label)
    if events:
        where = Phrase("cycle/fields", count=len(fields), fields=[*fields])
        key = "cycle/events-on" if placed else "cycle/events"
        because = Phrase(key, count=len(events), events=events, where=where)
        cut = (Phrase("cycle/cut"),) if placed else ()
        return attrs.evolve(found, reasons=(because,), advice=(*found.advice, *cut))
    sentences = dict.fromkeys(filter(None, [found.because, *(note.sentence for note in running)]))
    return attrs.evolve(found, reasons=tuple(sentences)[:_MOST_MARKED])


def _told_in_the_loop(game: Compiled, last: Moment) -> Iterator[Told]:
    """The notes since work was last counted from 0, without their args but for a landing's."""
    moments = [last]
    while earlier := moments[-1].previous:
        if moments[-1].kind is MomentKind.TURN and earlier.kind is not MomentKind.TURN:
            break
        moments.append(earlier)
    for moment in reversed(moments):
        for told in moment.told:
            yield told[: 2 if game.notes[told[0]].kind is NoteKind.LAND else 1]
