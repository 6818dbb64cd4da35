"""What one seat observes of a native step: the twin of `runtime/observation.py`.

An observation is a run of signs, each a tag and a value. Two steps after pasts that look alike look
alike if their signs are equal.
"""

from collections.abc import Hashable

import numpy as np

from ruleplay.analysis.bots.native_game import NativeGame
from ruleplay.analysis.native_cache import once
from ruleplay.machine.instructions import WORD_BITS
from ruleplay.machine.native import rows
from ruleplay.machine.native.kernels import Ints, Record, count_bits, ints, mixed
from ruleplay.machine.native.logs import LoggingCode
from ruleplay.machine.native.rows import ARG_COUNT, SITE, STATE, STOP, SUBJECT
from ruleplay.model.attributes import Attribute, Sight
from ruleplay.model.compiled import Compiled, Note, NoteKind
from ruleplay.model.types import NONE, ListOf, PileOf, SetOf, bounds, width
from ruleplay.runtime.audiences import EVERYONE, NOBODY, among, place_audience
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import BY_NAME, UNSEEN
from ruleplay.runtime.secret_reasons import open_looks

_CHANGE, _TOLD, _SHOW, _SEEN, _MOVED, _RESET = range(6)
_FORMS = {
    NoteKind.CHANGE: _CHANGE,
    NoteKind.DEALT: _CHANGE,
    NoteKind.REVEAL: _TOLD,
    NoteKind.SHUFFLED: _TOLD,
    NoteKind.ABILITY: _TOLD,
    NoteKind.SHOW: _SHOW,
    NoteKind.SEEN: _SEEN,
    NoteKind.MOVED: _MOVED,
    NoteKind.RESET: _RESET,
}
WORD_MASK = 0xFFFF
"""These bits of a tag are 0, or if its value is part of a set, which word that is from 1."""
SMALLEST_POOL = 256
_MOST_SIGNS = 1 << 20
"""In words. What one step shows beyond them is not compared."""
_NO_TEAM, _OF_A_SEAT = -1, 1 << 20
_INPUT, _PROMPT, _OPTIONS, _IN_SIGHT = range(-4, 0)


class _Place(Record):
    """An attribute, as the seat sees it."""

    is_seen: Ints
    """By owner, whatever the teams."""
    teams: Ints
    """By owner: the team that sees it too, `_NO_TEAM`, or `_OF_A_SEAT` more than a seat."""
    owners: int
    address: int
    shown_words: int
    is_set: bool
    is_counted: bool
    is_top_seen: bool
    is_shuffled: bool
    is_team: bool


class _Note(Record):
    form: int
    sort: int
    """Equal for notes that look alike: the line that one comes from is not seen."""
    place: int
    target: int
    is_set: bool
    is_open_look: bool


class _Site(Record):
    name: int
    is_secret: bool
    place: int


class Witness(Record):
    """One seat. `witness_of` makes it."""

    seat: int
    places: list[_Place]
    notes: list[_Note]
    sites: list[_Site]
    place_count: int
    teams_at: int
    team_count: int
    teams: Ints
    """By seat, at the note that is being read."""
    earlier_teams: Ints
    signs: Ints
    length: int
    """Of `signs`, in words."""


def logging_game(game: Game) -> NativeGame:
    """One that only `watch` may move. Its args have room for a weight for every card."""
    compiled = game.compiled
    notes = {number for number, note in enumerate(compiled.notes) if note.kind in _FORMS}
    code = once(game, "logs", lambda: LoggingCode(compiled.program, notes))
    piles = (one.type for one in compiled.attributes if isinstance(one.type, PileOf))
    pool = max([SMALLEST_POOL, *(bounds(of.item).high + 1 for of in piles)])
    return NativeGame(
        step=code.step,
        frames=np.empty(code.stack_size, np.int64),
        counts=np.empty(code.log_size, np.int64),
        width=max(code.width, code.args_at + 1 + pool),
        args_at=code.args_at,
    )


def witness_of(game: Compiled, seat: int) -> Witness:
    """With buffers of its own."""
    numbers: dict[Attribute | None, int] = {one: at for at, one in enumerate(game.attributes)}
    sorts, looks, team = dict[Hashable, int](), open_looks(game), game.tree.team

    def note_of(note: Note) -> _Note:
        form = _FORMS.get(note.kind, _TOLD)
        kind = NoteKind.CHANGE if form == _CHANGE else note.kind
        return _Note(
            form=form,
            sort=sorts.setdefault((kind, note.attribute, note.target, note.name), len(sorts)),
            place=numbers.get(note.attribute, -1),
            target=numbers.get(note.target, -1),
            is_set=isinstance(note.attribute.type if note.attribute else note.type, SetOf),
            is_open_look=note.span in looks,
        )

    unheard = _Note()
    sites = [
        _Site(
            name=sorts.setdefault((site.kind, site.name), len(sorts)),
            is_secret=site.secret,
            place=numbers.get(site.attribute or site.seen_like, -1),
        )
        for site in game.sites
    ]
    return Witness(
        seat=seat,
        places=[_place_of(one, seat, team) for one in game.attributes],
        notes=[note_of(note) if note.kind in _FORMS else unheard for note in game.notes],
        sites=sites,
        place_count=len(game.attributes),
        teams_at=STATE + team.address if team and team.address else 0,
        team_count=team.count if team else 0,
        teams=np.array([words[0] for words in team.start] if team else [NONE], np.int64),
        earlier_teams=ints(team.count if team else 1),
        signs=np.empty(_MOST_SIGNS, np.int64),
    )


def _place_of(attribute: Attribute, seat: int, team: Attribute | None) -> _Place:
    owners, of = range(attribute.count), attribute.type
    teams = [_NO_TEAM] * attribute.count
    if team and attribute.sight is Sight.TEAM and seat < team.count:
        teams = [_OF_A_SEAT + one for one in attribute.seats or ()] or [*(attribute.teams or ())]
    return _Place(
        is_seen=np.array([among(place_audience(attribute, at), seat) for at in owners], np.int64),
        teams=np.array(teams, np.int64),
        owners=attribute.count,
        address=STATE + attribute.address if attribute.address else 0,
        shown_words=1 + of.cell_words if isinstance(of, PileOf) else width(of),
        is_set=isinstance(of, SetOf),
        is_counted=isinstance(of, SetOf | ListOf | PileOf) and not attribute.size_hidden,
        is_top_seen=attribute.sight is Sight.TOP,
        is_shuffled=isinstance(of, PileOf) and of.shuffled,
        is_team=attribute is team,
    )


# Kernels


def watch(game: NativeGame, witness: Witness, row: Ints, option: int) -> None:
    """Takes a legal option, or passes one TURN, and leaves in `signs` what the seat observes."""
    witness.length, log = 0, game.counts
    for seat in range(witness.team_count):
        if witness.teams_at:
            witness.teams[seat] = row[witness.teams_at + seat]
        witness.earlier_teams[seat] = witness.teams[seat]
    if witness.teams_at and row[STOP] < rows.TURN:
        _sign(witness, _INPUT, 0, _sees_input(witness, row))
    log[0], row[rows.OPTION], row[rows.WORK] = 1, option, 0
    game.effort += game.step(row, row[rows.TURNS] + (row[STOP] == rows.TURN), game.frames, log)
    if row[STOP] == rows.BROKEN:
        _sign(witness, _PROMPT, 0, rows.BROKEN)
        return
    at, previous = 1, -1
    while at < log[0]:
        _read_note(witness, log, at, previous)
        at, previous = at + 2 + log[at + 1], log[at]
    if witness.teams_at:
        _read_what_came_into_sight(witness, row)
    name = witness.sites[row[SITE]].name if row[STOP] < rows.TURN else -row[STOP]
    _sign(witness, mixed(mixed(_PROMPT, name), row[SUBJECT]), 0, UNSEEN)
    if row[STOP] == rows.END or (row[STOP] == rows.DECIDE and row[SUBJECT] == witness.seat):
        for word in range(1, 2 if row[STOP] == rows.END else row[ARG_COUNT]):
            if row[game.args_at + word]:
                _sign(witness, _OPTIONS << 16, word, row[game.args_at + word])
    game.effort += 40 + 4 * log[0]


def _sign(witness: Witness, tag: int, word: int, value: int) -> None:
    at = min(witness.length, _MOST_SIGNS - 2)
    witness.signs[at], witness.signs[at + 1] = tag & ~WORD_MASK | word, value
    witness.length = at + 2


def _sees(witness: Witness, place: _Place, owner: int, teams: Ints) -> bool:
    if place.is_seen[owner]:
        return True
    team = place.teams[owner]
    if team >= _OF_A_SEAT:
        team = teams[team - _OF_A_SEAT]
    return int(team) >= 0 and int(team) == int(teams[witness.seat])


def _sees_input(witness: Witness, row: Ints) -> bool:
    site = witness.sites[row[SITE]]
    if site.is_secret and site.place >= 0:
        return _sees(witness, witness.places[site.place], row[SUBJECT], witness.teams)
    return not site.is_secret or row[SUBJECT] == witness.seat


def _read_note(witness: Witness, log: Ints, at: int, previous: int) -> None:
    note, count, args = witness.notes[log[at]], log[at + 1], log[at + 2 :]
    if note.form == _TOLD and count == 1:
        _sign(witness, mixed(note.sort, 0), 0, args[0])
        return
    tag, sees = mixed(note.sort << 32, args[0]), False
    if note.place >= 0:
        sees = _sees(witness, witness.places[note.place], args[0], witness.teams)
    if note.form == _CHANGE:
        _read_change(witness, witness.places[note.place], tag, args, (count - 1) // 2, sees)
    elif note.form == _MOVED:
        _read_move(witness, log, at, previous, sees)
    elif note.form == _RESET:
        _sign(witness, mixed(tag, sees), 0, UNSEEN)
    else:
        if note.form != _TOLD:
            count -= 1
            viewers = _viewers(witness, note, args[count], sees)
            if viewers == NOBODY and not (sees and (note.form == _SEEN or note.is_open_look)):
                return
            tag = mixed(tag, viewers)
        for word in range(1, count):
            _sign(witness, tag, word * note.is_set, args[word])


def _viewers(witness: Witness, note: _Note, viewers: int, sees: bool) -> int:
    """As far as the seat learns who gets a look."""
    own = viewers & 1 << witness.seat if witness.seat < WORD_BITS else 0
    return viewers if viewers == EVERYONE or (note.is_open_look and (sees or own)) else own


def _read_change(
    witness: Witness, place: _Place, tag: int, args: Ints, words: int, sees: bool
) -> None:
    old, new, changed, growth = args[1:], args[1 + words :], False, 0
    for word in range(words):
        if old[word] != new[word]:
            changed = True
            growth += count_bits(new[word]) - count_bits(old[word])
            # Only the difference, so that one wrong member does not spoil all later signs.
            if sees and place.is_set:
                _sign(witness, tag, word + 1, old[word] ^ new[word])
    if sees:
        for word in range(words if changed and not place.is_set else 0):
            _sign(witness, tag, 0, new[word])
    elif place.is_counted:
        growth = growth if place.is_set else new[0] - old[0]
        if growth:
            _sign(witness, mixed(tag, growth), 0, UNSEEN)
    if place.is_team:
        witness.teams[args[0]] = new[0]


def _read_move(witness: Witness, log: Ints, at: int, previous: int, sees_source: bool) -> None:
    note, args, following = witness.notes[log[at]], log[at + 2 :], at + 2 + log[at + 1]
    owner, position, receiver, lands, card = args[0], args[1], args[2], args[3], args[4]
    source, target = witness.places[note.place], witness.places[note.target]
    sees = sees_source or _sees(witness, target, receiver, witness.teams)
    if not (
        sees or source.is_counted or target.is_counted or source.is_top_seen or target.is_top_seen
    ):
        return
    if source.is_top_seen and position == 1 and not source.is_shuffled and previous != log[at]:
        sees = True
    if target.is_top_seen and lands == 1 and following < log[0]:
        then, shown = witness.notes[log[following]], log[following + 2 :]
        if then.form == _SEEN and then.place == note.target and shown[0] == receiver:
            sees = sees or (shown[1] == 1 and shown[2] == card and shown[3] == EVERYONE)
    if not (sees_source or source.is_counted or position == 1):
        position = BY_NAME
    tag = mixed(mixed(note.sort << 32, (owner << 24) + receiver), (position << 24) + lands)
    _sign(witness, tag, 0, card if sees else UNSEEN)


def _read_what_came_into_sight(witness: Witness, row: Ints) -> None:
    changed = False
    for seat in range(witness.team_count):
        changed = changed or witness.teams[seat] != witness.earlier_teams[seat]
    for number in range(witness.place_count * changed):
        place = witness.places[number]
        for owner in range(place.owners if place.address else 0):
            saw = _sees(witness, place, owner, witness.earlier_teams)
            if _sees(witness, place, owner, witness.teams) != saw:
                tag = mixed(mixed(_IN_SIGHT, number), owner)
                _sign(witness, tag, 0, UNSEEN)
                for word in range(0 if saw else place.shown_words):
                    value = row[place.address + word * place.owners + owner]
                    _sign(witness, tag, (word + 1) * place.is_set, value)
