"""What each seat observes. Whatever shows a game to a player, or to a bot, takes it from here."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ruleplay.diagnostics.words import say
from ruleplay.machine.executor import Note as Told
from ruleplay.machine.executor import Position
from ruleplay.machine.instructions import PC, Op, State
from ruleplay.model import values
from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.compiled import Compiled, Note, NoteKind
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import width
from ruleplay.runtime import history
from ruleplay.runtime.history import UNSEEN, Moment, MomentKind, Slot
from ruleplay.runtime.secret_reasons import withheld

Audience = int
"""A set of seats, as bits."""
EVERYONE, NOBODY = -1, 0

ONLOOKER = 1 << 10
"""The seat of somebody who sees no secret. None is that of somebody who sees them all."""

_SHOWING = frozenset({NoteKind.CHANGE, NoteKind.DEALT, NoteKind.REVEAL, NoteKind.END})
"""The other notes tell how the rules went about their work."""


def has_secrets(game: Compiled) -> bool:
    """Whether anything is hidden from anybody."""
    return any(thing.secret for things in (game.attributes, game.sites) for thing in things)


def place_audience(attribute: Attribute, owner: int) -> Audience:
    """A secret is seen by the player to whom it belongs, and otherwise by nobody."""
    if not attribute.secret:
        return EVERYONE
    return 1 << attribute.seats[owner] if attribute.seats else NOBODY


def input_audience(site: Site, subject: int) -> Audience:
    """Who learns the answer. That there was an input, and whose, everyone sees."""
    if site.attribute:
        return place_audience(site.attribute, subject)
    return 1 << subject if site.secret else EVERYONE


def note_audience(note: Note, told: Told) -> Audience:
    """Of a note that shows something. That a statement changed nothing, nobody sees."""
    if note.kind is NoteKind.REVEAL or note.attribute is None:
        return EVERYONE
    return NOBODY if is_idle(told[2:]) else place_audience(note.attribute, told[1])


def is_idle(words: Sequence[object]) -> bool:
    """Whether the old words of a change are the same as the new ones, which follow them."""
    return words[: len(words) // 2] == words[len(words) // 2 :]


def deals_in_secret(game: Compiled) -> bool:
    """Whether there is a deal that not everyone sees."""
    return any(site.kind is SiteKind.DEAL and site.secret for site in game.sites)


def is_all_in_view(game: Compiled, last: Moment) -> bool:
    """Whether everyone sees all that the next input can depend on, or reveal."""
    if any(attribute.secret for attribute in game.attributes):
        return False
    turn = last.position.turns
    lately = takewhile(lambda moment: moment.position.turns >= turn - 1, history.backwards(last))
    return all(input_audience(m.site, m.subject) == EVERYONE for m in lately if m.site)


def among(audience: Audience, seat: int | None) -> bool:
    """Whether a seat is in an audience."""
    return seat is None or bool(audience >> seat & 1)


def places_seen(game: Compiled, seat: int | None) -> Iterator[Slot]:
    """Each owner's attribute that a seat sees."""
    for attribute in game.attributes:
        for owner in range(attribute.count):
            if among(place_audience(attribute, owner), seat):
                yield attribute, owner


def observe(game: Compiled, moment: Moment, seat: int | None) -> Moment:
    """A moment with all taken out that a seat does not see, its state and its past included."""
    if seat is None:
        return moment
    told: list[Told] = []
    ways: dict[object, list[Told]] = {}
    for one in moment.told:
        note = game.notes[one[0]]
        if note.kind is NoteKind.VIA:  # A way is seen with the piece that takes it.
            ways.setdefault(note.span, []).append(one)
        elif note.kind in _SHOWING:
            way = ways.pop(note.span, ()) if ways and note.kind is NoteKind.CHANGE else ()
            if note_audience(note, one) >> seat & 1:
                told += *way, one
    if waiting := own_decision(game, moment.position.state, seat):
        told += reasons(game, moment, waiting)
    site, subject, given = moment.site, moment.subject, moment.given
    option = UNSEEN if site and not among(input_audience(site, subject), seat) else moment.option
    arranged = moment.arranged
    if given:
        arranged = tuple(one for one in arranged if among(place_audience(*one[0]), seat))
        given = _secret_given(game, moment, arranged) if _gives_secret(game, given) else given
    turns = Position((), moment.position.turns)
    return Moment(None, moment.kind, turns, told, site, subject, option, given, arranged)


def reasons(game: Compiled, moment: Moment, site: Site, knows_all: bool = False) -> list[Told]:
    """What the rules said of the options of the waiting decision, for the seat that makes it. Only
    the notes at the very end count: an earlier decision may have had no option, and been passed."""
    found = []
    for one in reversed(moment.told):
        note = game.notes[one[0]]
        if note.kind in (NoteKind.REFUSAL, NoteKind.OUTRANKED, NoteKind.DEAD_END):
            found += [one] * (site.span in (note.span, *note.calls[-1:]))
        elif note.kind is not NoteKind.MARK:
            break
    if found and not knows_all and has_secrets(game):
        hidden = withheld(game, site.span)
        found = [one for one in found if game.notes[one[0]].span not in hidden]
    return found[::-1]


def own_decision(game: Compiled, state: State, seat: int) -> Site | None:
    """The decision that a state waits for, if it is this seat's. Only that one sees the options."""
    stop = game.program.blocks[state[PC]][-1] if state else None
    if stop is None or stop.op is not Op.DECIDE:
        return None
    decider = stop.args[0] if isinstance(stop.args[0], int) else state[stop.args[0].address]
    return game.sites[stop.data[0]] if decider == seat else None


def _gives_secret(game: Compiled, given: str) -> bool:
    named = set(re.findall(r"\w+", given))
    return any(a.secret and a.name in named for a in game.attributes)


def _secret_given(game: Compiled, moment: Moment, seen: tuple[tuple[Slot, Words], ...]) -> str:
    """Only what it changes for the seat. Not even how many such lines there are is told."""
    earlier = moment.previous
    while earlier and earlier.kind is MomentKind.GIVEN and not _gives_secret(game, earlier.given):
        earlier = earlier.previous
    lines = (
        [] if earlier and earlier.kind is MomentKind.GIVEN else ["# " + say("trace/secret-given")]
    )
    lines += (given_line(*one) for one in seen)
    return "\n".join(lines)


def given_line(place: Slot, words: Words) -> str:
    """The line that gives a place a value."""
    attribute, owner = place
    return f"given {attribute.path(owner)} = {values.show(attribute.type, words)}"


def observed(game: Compiled, last: Moment, seat: int | None) -> Iterator[Moment]:
    """A game from its beginning."""
    return (observe(game, moment, seat) for moment in history.moments(last))


def changes(game: Compiled, seen: Moment) -> Iterator[tuple[Slot, Words, bool]]:
    """The values that an observed moment shows, each with whether it is a secret revealed."""
    yield from ((place, words, False) for place, words in seen.arranged)
    for number, *args in seen.told:
        note = game.notes[number]
        if note.attribute and note.kind in (NoteKind.CHANGE, NoteKind.DEALT, NoteKind.REVEAL):
            words = tuple(args[-width(note.attribute.type) :])
            yield (note.attribute, args[0]), words, note.kind is NoteKind.REVEAL


class Transcripts(dict[int | None, tuple[Moment, tuple[str, ...]]]):
    """For each seat, the lines that it has seen up to a moment, so that none is worded twice."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Transcripts, ()

    def up_to(self, game: Compiled, last: Moment, seat: int | None) -> "Transcripts":
        """With one seat's lines taken on, or back, to another moment."""

        def lines(moments: list[Moment]) -> tuple[str, ...]:
            seen = (observe(game, moment, seat) for moment in moments)
            return tuple(line for moment in seen for _, line in history.lines(game, moment))

        earlier, known = self.get(seat, (None, ()))
        fork = history.last_shared(earlier, last)
        undone = len(lines(history.since(fork, earlier))) if earlier else 0
        known = known[: len(known) - undone] + lines(history.since(fork, last))
        return Transcripts({**self, seat: (last, known)})
