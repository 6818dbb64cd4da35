"""What each seat observes. Whatever shows a game to a player, or to a bot, takes it from here."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ruleplay.diagnostics.words import say
from ruleplay.machine.executor import Note as Told
from ruleplay.machine.executor import Position
from ruleplay.machine.instructions import PC, Op, State
from ruleplay.model import values
from ruleplay.model.attributes import Attribute, Sight, Words
from ruleplay.model.compiled import Compiled, Note, NoteKind
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import PileOf, width
from ruleplay.runtime import history, notation
from ruleplay.runtime.audiences import (
    EVERYONE,
    NOBODY,
    Teams,
    among,
    has_secrets,
    input_audience,
    place_audience,
    size_audience,
    teams_in,
)
from ruleplay.runtime.history import BY_NAME, UNSEEN, Glimpse, Moment, MomentKind, Resized, Slot
from ruleplay.runtime.secret_reasons import open_looks, withheld

_CHANGING = (NoteKind.CHANGE, NoteKind.DEALT)
_PUBLIC = frozenset({NoteKind.REVEAL, NoteKind.END, NoteKind.SHUFFLED, NoteKind.ABILITY})
_PUBLIC |= history.BREAKS
_SHOWING = _PUBLIC | {*_CHANGING, NoteKind.SHOW, NoteKind.MOVED, NoteKind.SEEN, NoteKind.RESET}
"""The other notes tell how the rules went about their work."""


def is_idle(words: Sequence[object]) -> bool:
    """Whether the old words of a change are the same as the new ones, which follow them."""
    return words[: len(words) // 2] == words[len(words) // 2 :]


def is_all_in_view(game: Compiled, last: Moment) -> bool:
    """Whether everyone sees all that the next input can depend on, or reveal."""
    rolls = (site for site in game.sites if site.kind is SiteKind.ROLL)
    if any(thing.secret for things in (game.attributes, rolls) for thing in things):
        return False
    turn = last.position.turns
    lately = takewhile(lambda moment: moment.position.turns >= turn - 1, history.backwards(last))
    return all(input_audience(m.site, m.subject) == EVERYONE for m in lately if m.site)


def glimpse(place: Slot, words: Words, seat: int, teams: Teams) -> Glimpse:
    """How a place with this value looks to a seat."""
    return Glimpse.of(place, words, among(place_audience(*place, teams), seat))


def observe(game: Compiled, moment: Moment, seat: int | None) -> Moment:
    """A moment with all taken out that a seat does not see, its state and its past included.
    In a game with teams the moment must have its state, which says who is in which."""
    if seat is None:
        return moment
    told: list[Told] = []
    ways: dict[object, list[Told]] = {}
    line_ups = [_teams_before(game, moment)]
    for at, one in enumerate(moment.told):
        note = game.notes[one[0]]
        if note.kind is NoteKind.VIA:  # A way is seen with the piece that takes it.
            ways.setdefault(note.span, []).append(one)
        elif note.kind in _SHOWING:
            way = ways.pop(note.span, ()) if ways and note.kind is NoteKind.CHANGE else ()
            if seen := _seen_of(game, moment.told, at, seat, line_ups[-1]):
                told += *way, seen
            if note.kind in _CHANGING and note.attribute is game.tree.team:
                line_ups.append(_with_team(line_ups[-1], one[1], one[3]))
    state = moment.position.state
    if waiting := own_decision(game, state, seat):
        told += reasons(game, moment, waiting)
    site, subject, given = moment.site, moment.subject, moment.given
    unseen = site and not among(input_audience(site, subject, line_ups[0]), seat)
    arranged, places = moment.arranged, []
    if given:
        line_ups.append(teams := teams_in(game, state))
        arranged = tuple(one for one in arranged if among(place_audience(*one[0], teams), seat))
        given = _secret_given(game, moment, arranged) if _gives_secret(game, given) else given
        places = _rearranged(game, moment.given)
    if state and line_ups[1:]:
        places += _in_and_out_of_sight(game, seat, line_ups)
    glimpses = tuple(glimpse((a, i), a.words(state, i), seat, line_ups[-1]) for a, i in places)
    if moment.given and moment.previous and glimpses:
        before = moment.previous.position.state
        given = "\n".join(filter(None, [given, *_changed_outwardly(glimpses, before)]))
    turns, option = Position((), moment.position.turns), UNSEEN if unseen else moment.option
    return Moment(None, moment.kind, turns, told, site, subject, option, given, arranged, glimpses)


def _seen_of(game: Compiled, told: list[Told], at: int, seat: int, teams: Teams) -> Told | None:
    """What a seat sees of one note. Who else gets a look could tell who is in a secret team."""
    one = told[at]
    note = game.notes[one[0]]
    if note.kind in _PUBLIC or isinstance(one, Resized):
        return one
    place = note.attribute
    sees = place is not None and among(place_audience(place, one[1], teams), seat)
    if note.kind in (NoteKind.SHOW, NoteKind.SEEN):
        if one[-1] == EVERYONE or (one[-1] == NOBODY and sees and note.kind is NoteKind.SEEN):
            return one
        if (sees or among(one[-1], seat)) and note.span in open_looks(game):
            return one
        return (*one[:-1], 1 << seat) if among(one[-1], seat) else None
    assert place
    if note.kind is NoteKind.MOVED:
        return _seen_of_move(game, note, told, at, seat, teams)
    if note.kind is NoteKind.RESET:
        return *one, sees
    if sees:  # That a statement changed nothing, nobody sees.
        return None if is_idle(one[2:]) else one
    if among(size_audience(place, one[1], teams), seat):
        middle = 2 + width(place.type)
        old, new = (history.size(place.type, words) for words in (one[2:middle], one[middle:]))
        return Resized(one[0], one[1], old, new) if old != new else None
    return None


def _seen_of_move(
    game: Compiled, note: Note, told: list[Told], at: int, seat: int, teams: Teams
) -> Told | None:
    number, owner, position, receiver, lands, card = told[at]
    source, target = note.attribute, note.target
    assert source and target and isinstance(source.type, PileOf)
    ends = (source, owner), (target, receiver)
    counts = [among(size_audience(*end, teams), seat) for end in ends]
    if not any(counts) and Sight.TOP not in (source.sight, target.sight):
        return None
    # Of several cards that one statement moves, only the first has lain face up.
    is_first = not source.type.shuffled and (at == 0 or told[at - 1][0] != number)
    face_up = source.sight is Sight.TOP and position == 1 and is_first
    if target.sight is Sight.TOP and lands == 1 and at + 1 < len(told):
        following = game.notes[told[at + 1][0]]
        turned_up = following.kind is NoteKind.SEEN and following.attribute is target
        face_up |= turned_up and told[at + 1][1:] == (receiver, 1, card, EVERYONE)
    if not face_up and not any(among(place_audience(*end, teams), seat) for end in ends):
        card = UNSEEN
    return number, owner, position if counts[0] or position == 1 else BY_NAME, receiver, lands, card


def _with_team(teams: Teams, seat: int, team: int) -> Teams:
    return *teams[:seat], team, *teams[seat + 1 :]


def _teams_before(game: Compiled, moment: Moment) -> Teams:
    earlier = moment.previous if moment.given and moment.previous else moment
    teams = teams_in(game, earlier.position.state)
    for one in reversed(moment.told) if teams else ():
        note = game.notes[one[0]]
        if note.kind in _CHANGING and note.attribute is game.tree.team:
            teams = _with_team(teams, one[1], one[2])
    return teams


def _in_and_out_of_sight(game: Compiled, seat: int, line_ups: list[Teams]) -> Iterator[Slot]:
    for attribute in game.attributes:
        for owner in range(attribute.count if attribute.sight is Sight.TEAM else 0):
            if len({among(place_audience(attribute, owner, one), seat) for one in line_ups}) > 1:
                yield attribute, owner


def _rearranged(game: Compiled, given: str) -> list[Slot]:
    """What a `given` line may have changed. Its cards come out of any pile, and nobody is told
    which, so they forget what they knew of all."""
    touched = [one for one in game.attributes if one.secret or isinstance(one.type, PileOf)]
    if not set(touched).intersection(_named_in(game, given)):
        return []
    return [(one, owner) for one in touched for owner in range(one.count)]


def _changed_outwardly(glimpses: tuple[Glimpse, ...], before: State) -> Iterator[str]:
    """Remarks on the sizes and the top cards that a `given` line has changed."""
    for now in glimpses:
        (attribute, owner), of = now.place, now.place[0].type
        was, path = (
            Glimpse.of(now.place, attribute.words(before, owner), False),
            attribute.path(owner),
        )
        if not now.words and now.size != was.size:
            yield f"# count({path}): {now.size}"
        if now.top not in (was.top, UNSEEN) and isinstance(of, PileOf):
            yield f"# first({path}): {values.show(of.item, (now.top,))}"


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


def _named_in(game: Compiled, given: str) -> list[Attribute]:
    named = set(re.findall(r"\w+", given))
    return [attribute for attribute in game.attributes if attribute.name in named]


def _gives_secret(game: Compiled, given: str) -> bool:
    return any(attribute.secret for attribute in _named_in(game, given))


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
    """The values that an observed moment shows, each with whether it is a secret that is shown
    only for now. `knowledge.py` follows the cards of piles."""
    yield from ((place, words, False) for place, words in seen.arranged)
    for one in seen.told:
        note = game.notes[one[0]]
        shown = note.kind in (NoteKind.REVEAL, NoteKind.SHOW)
        if note.attribute and (shown or note.kind in _CHANGING) and not isinstance(one, Resized):
            words = one[:-1] if note.kind is NoteKind.SHOW else one
            yield (note.attribute, one[1]), words[-width(note.attribute.type) :], shown


class Transcripts(dict[int | None, tuple[Moment, tuple[str, ...]]]):
    """For each seat, the lines that it has seen up to a moment, so that none is worded twice."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Transcripts, ()

    def up_to(self, game: Compiled, last: Moment, seat: int | None) -> "Transcripts":
        """With one seat's lines taken on, or back, to another moment."""

        def lines(moments: list[Moment]) -> tuple[str, ...]:
            seen = (observe(game, moment, seat) for moment in moments)
            told = (pair for moment in seen for pair in notation.lines(game, moment))
            return tuple(line for number, line in told if number != notation.BREAK)

        earlier, known = self.get(seat, (None, ()))
        fork = history.last_shared(earlier, last)
        undone = len(lines(history.since(fork, earlier))) if earlier else 0
        known = known[: len(known) - undone] + lines(history.since(fork, last))
        return Transcripts({**self, seat: (last, known)})
