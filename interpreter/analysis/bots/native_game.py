"""A game as the kernels of all bots see it: rows that move on, and what an end is worth."""

import ctypes
from collections.abc import Callable, Sequence
from itertools import islice, takewhile
from threading import Thread

import numpy as np

from ruleplay.analysis.bots.sightings import Sightings
from ruleplay.analysis.native_cache import counters, once
from ruleplay.machine.executor import Position
from ruleplay.machine.instructions import INPUTS, PC, WORD_BITS, State
from ruleplay.machine.native import rows
from ruleplay.machine.native.kernel_compiler import native
from ruleplay.machine.native.kernels import (
    Floats,
    Foreign,
    Ints,
    Record,
    below,
    count_bits,
    ints,
    lowest_bit,
    mixed,
)
from ruleplay.machine.native.rows import ARG_COUNT, DRAWN, SITE, STATE, STOP, SUBJECT, TURNS
from ruleplay.model import steps
from ruleplay.model.aims import Goal, Scoring
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.runtime import history
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play

STAGE, LEFT, PICKED, PICKS = range(rows.NOTEPAD, rows.NOTEPAD + 4)
"""In a wide decision: which of `stages` is asked, how often more, how many steps were taken, and
the latest of them."""
MOST_PICKS = 6
FACES = PICKS + MOST_PICKS
"""A byte for each of the first dice: its open roll in this turn plus 1, or 0."""
MOST_DICE = 7
RECENT = FACES + 1
"""The latest rolls and decisions of this turn and the one before, the newest first, or 0."""
MOST_RECENT = STATE - RECENT
_SITE_BITS, _SEAT_BITS, _TURN_BITS = 20, 4, 1
_AS_COUNTED = -1
_CACHED_ENDS = 1 << 10


class NativeGame(Record):
    """One thread's access to a game. `native_game` makes it."""

    step: Foreign
    frames: Ints
    counts: Ints
    """Events and landings, in the places of `native_cache.counters`."""
    uncounted: Ints
    """Takes their place when a move is only tried."""
    seats: int
    width: int
    args_at: int
    max_turns: int
    effort: int
    """Instructions run so far, and what kernels add for their own work."""
    halted: bool
    """Set from outside; a long kernel looks at it and returns."""
    is_recalled: Ints
    """By site."""
    dice: Ints
    """By site, the place in `FACES` of the die that it rolls, or -1."""
    first_stage: Ints
    """By site, where its `stages` begin; those of the next follow. A narrow one has none."""
    stages: Ints
    """How many steps each has, or `_AS_COUNTED`."""
    score_rows: int
    for_places: bool
    ask_payoffs: Foreign
    end: Ints
    end_keys: Ints
    end_payoffs: Floats


def row_code(game: Game) -> rows.RowCode:
    """Compiled once for all bots and threads."""
    program, (_, notes, size) = game.compiled.program, _sightings(game)
    return once(game, "rows", lambda: rows.RowCode(program, counters(game), notes, size))


def _sightings(game: Game) -> Sightings:
    return once(game, "sightings", lambda: Sightings.of(game.compiled))


def stages_of(site: Site) -> list[tuple[int | None, int]]:
    """A wide decision's runs of like steps: the part whose members they name, and how many."""
    found: list[tuple[int | None, int]] = [(None, 1)] * bool(site.way_out)
    for number, part in enumerate(site.parts):
        if part.most is not None:
            found += [(None, 1), (number, part.most if site.secret else _AS_COUNTED)]
        else:
            digits = len(steps.bases(part))
            found += [(None if digits > 1 else number, 1)] * digits
    return found if site.wide else []


def _is_recalled(site: Site) -> bool:
    """What is dealt, or rolled into a secret, lies in an attribute."""
    return site.kind is not SiteKind.DEAL and not site.wide and not site.seen_like


def _die_of(game: Game, site: Site) -> int:
    dice = [*game.compiled.dice][:MOST_DICE]
    is_kept = site.kind is SiteKind.ROLL and not site.secret and site.name in dice
    return dice.index(site.name) if is_kept and site.combinations < 255 else -1


def native_game(game: Game, max_turns: int) -> NativeGame:
    """With buffers of its own."""
    code, sites, scoring = row_code(game), game.compiled.sites, game.compiled.scoring
    stages = [[count for _, count in stages_of(site)] for site in sites]
    end, payoffs = ints(scoring.width), np.zeros((_CACHED_ENDS, 1 + scoring.seats, scoring.seats))

    def tell(entry: int) -> int:
        payoffs[entry] = _worth_and_points(scoring, end.tolist())
        return 0

    return NativeGame(
        step=code.step,
        frames=np.empty(code.stack_size, np.int64),
        counts=ints(code.places),
        uncounted=ints(code.places),
        seats=scoring.seats,
        width=code.width,
        args_at=code.args_at,
        max_turns=max_turns,
        is_recalled=np.array([*map(_is_recalled, sites)], np.int64),
        dice=np.array([_die_of(game, site) for site in sites], np.int64),
        first_stage=np.cumsum([0, *map(len, stages)], dtype=np.int64),
        stages=np.array([count for own in stages for count in own], np.int64),
        score_rows=scoring.score_rows,
        for_places=scoring.aim.goal is Goal.PLACE,
        ask_payoffs=Foreign(ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(tell)),
        end=end,
        end_keys=ints(_CACHED_ENDS),
        end_payoffs=payoffs.reshape(-1),
    )


def worths_and_leads(scoring: Scoring, end: list[int]) -> tuple[list[float], list[float]]:
    """The rows of `Scoring.payoffs`, whichever matters more. Without scores the leads are 0."""
    first, *second = scoring.payoffs(end)
    if not second:
        return first, [0] * scoring.seats
    return (second[0], first) if scoring.is_for_score else (first, second[0])


def _worth_and_points(scoring: Scoring, end: list[int]) -> list[list[float]]:
    """The worth by seat, and then what one point of each seat adds to the leads."""
    seats, found = range(scoring.seats), [worths_and_leads(scoring, end)[0]]
    for seat in seats:
        point = [*end[:2], *(int(other == seat) for other in seats), *end[2 + scoring.seats :]]
        found.append(worths_and_leads(scoring, point)[1])
    return found


def run(game: NativeGame, kernel: Callable[..., int], *args: object) -> int:
    """Calls a kernel whose first parameter is the game. It runs in a thread of its own, so that
    Ctrl-C comes through at once and never falls into the callback for payoffs."""
    compiled, results = native(kernel), list[int]()
    thread = Thread(target=lambda: results.append(compiled(game, *args)), daemon=True)
    game.halted = False
    thread.start()
    try:
        thread.join()
    finally:
        game.halted = thread.is_alive()
        thread.join()
    return results[0]


def first_row(game: Game) -> Ints:
    """Before the set-up. `advance` takes it to the first input."""
    row = ints(row_code(game).width)
    row[STOP], row[STATE + PC] = rows.TURN, rows.UNBEGUN
    return row


def row_of(play: Play, state: State | None = None, seat: int | None = None) -> Ints:
    """Where a play stands; or a state that a seat cannot tell from that, with what it recalls."""
    position = play.position._replace(state=state or play.position.state)
    row = row_at(play.game, position)
    row[rows.sightings_at(play.game.compiled.program) :] = _sightings(play.game).after(
        play.last, seat
    )
    moments = history.backwards(play.last)
    lately = [*takewhile(lambda moment: moment.position.turns >= position.turns - 1, moments)]
    for moment in reversed(lately):
        die = _die_of(play.game, moment.site) if moment.site else -1
        if die >= 0 and moment.position.turns == position.turns:
            row[FACES] = _with_face(int(row[FACES]), die, moment.option)
    recalled = (moment for moment in lately if moment.site and _is_recalled(moment.site))
    for place, moment in enumerate(islice(recalled, MOST_RECENT)):
        assert moment.previous
        site = play.game.executor.stop(moment.previous.position.state).data[0]
        is_seen = moment.site and (not moment.site.secret or seat in (None, moment.subject))
        subject, option = (moment.subject, moment.option) if is_seen else (-1, 0)
        row[RECENT + place] = _recalled(site, subject, moment.position.turns, option)
    return row


def rows_of(play: Play, states: Sequence[State], seat: int) -> Ints:
    """`row_of` for each of some states."""
    recalled, sighted = row_of(play, states[0], seat), rows.sightings_at(play.game.compiled.program)
    distinct = {
        state: row_at(play.game, play.position._replace(state=state)) for state in {*states}
    }
    found = np.array([distinct[state] for state in states])
    found[:, FACES:STATE], found[:, sighted:] = recalled[FACES:STATE], recalled[sighted:]
    return found


def row_at(game: Game, position: Position) -> Ints:
    """A position, with nothing recalled of how it came about."""
    code, stop = row_code(game), game.executor.stop(position.state)
    row, args = ints(code.width), game.executor.args(position.state)
    site = stop.data[0] if stop.op in INPUTS else -1
    row[: rows.NOTEPAD] = rows.STOP_OF[stop.op], site, args[0], len(args), 0, *position[1:]
    row[STATE : code.args_at + len(args)] = *position.state, *args
    return row


# Kernels


def _recalled(site: int, subject: int, turn: int, option: int) -> int:
    seat = (option << _SEAT_BITS) + subject + 1
    return ((seat << _TURN_BITS) + (turn & 1) << _SITE_BITS) + site + 1


def _with_face(faces: int, die: int, outcome: int) -> int:
    return faces & ~(255 << 8 * die) | outcome + 1 << 8 * die


def site_of(recalled: int) -> int:
    """Of an entry of `RECENT`."""
    return (recalled & (1 << _SITE_BITS) - 1) - 1


def is_of_this_turn(row: Ints, recalled: int) -> bool:
    """Or else of the one before."""
    return (recalled >> _SITE_BITS) & 1 == int(row[TURNS]) & 1


def subject_of(recalled: int) -> int:
    """Who decided or rolled in secret, or -1."""
    return (recalled >> _SITE_BITS + _TURN_BITS & (1 << _SEAT_BITS) - 1) - 1


def option_of(recalled: int) -> int:
    """What was chosen or rolled."""
    return recalled >> _SITE_BITS + _TURN_BITS + _SEAT_BITS


def option_count(game: NativeGame, row: Ints) -> int:
    """Of a waiting row."""
    count = 0
    for at in range(game.args_at + 1, game.args_at + row[ARG_COUNT]):
        count += row[at] != 0 if row[STOP] == rows.WEIGHTED else count_bits(row[at])
    return count


def list_options(game: NativeGame, row: Ints, options: Ints) -> int:
    """Writes those of a decision, in rising order, and gives their number."""
    count = 0
    for place in range(row[ARG_COUNT] - 1):
        word = row[game.args_at + 1 + place]
        while word:
            options[count] = place * WORD_BITS + lowest_bit(word)
            count, word = count + 1, word & word - 1
    return count


def random_option(game: NativeGame, row: Ints, key: int) -> int:
    """`Executor.random_option`."""
    words, place = row[game.args_at + 1 :], 0
    if row[STOP] == rows.WEIGHTED:
        total = 0
        for at in range(row[ARG_COUNT] - 1):
            total += words[at]
        rank = below(key, row[DRAWN], total)
        while rank >= words[place]:
            rank, place = rank - words[place], place + 1
        return place
    rank = below(key, row[DRAWN], option_count(game, row))
    while rank >= count_bits(words[place]):
        rank, place = rank - count_bits(words[place]), place + 1
    word = words[place]
    for _ in range(rank):
        word &= word - 1
    return place * WORD_BITS + lowest_bit(word)


def advance(game: NativeGame, row: Ints, option: int, counts: Ints) -> None:
    """Answers with a legal option, and runs to the next input, the end or the limit of turns."""
    turn = row[TURNS]
    if row[STOP] == rows.BROKEN:
        return
    if row[STOP] < rows.TURN:
        row[DRAWN] += option_count(game, row) > 1
        _note_down(game, row, option)
    row[rows.OPTION] = option
    game.effort += game.step(row, game.max_turns, game.frames, counts)
    if row[TURNS] != turn:
        row[FACES] = 0
        for at in range(RECENT, STATE):
            if row[TURNS] > turn + 1 or is_of_this_turn(row, row[at]):
                row[at] = 0


def _note_down(game: NativeGame, row: Ints, option: int) -> None:
    site = row[SITE]
    if game.dice[site] >= 0:
        row[FACES] = _with_face(row[FACES], game.dice[site], option)
    if game.is_recalled[site]:
        newer = _recalled(site, row[SUBJECT], row[TURNS], option)
        for at in range(RECENT, STATE):
            row[at], newer = newer, row[at]
    first = game.first_stage[site]
    last = game.first_stage[site + 1] - 1
    if first > last:
        return
    row[PICKS + row[PICKED] % MOST_PICKS] = option
    row[PICKED] += 1
    row[LEFT] -= 1
    while row[LEFT] < 0 and first + row[STAGE] < last:
        row[STAGE] += 1
        count = game.stages[first + row[STAGE]]
        row[LEFT] = (option if count == _AS_COUNTED else count) - 1
    if row[LEFT] < 0:
        for at in range(STAGE, FACES):
            row[at] = 0


def take(game: NativeGame, row: Ints, option: int) -> int:
    """`advance`, for Python to call."""
    advance(game, row, option, game.uncounted)
    return 0


def payoffs(game: NativeGame, row: Ints, worths: Floats, leads: Floats) -> None:
    """The two rows of `Scoring.payoffs` for a row at its end; without scores the leads are 0.

    That method is asked once for each sort of end, since leads are linear in the scores and a
    worth depends at most on their order.
    """
    args, seats, key = row[game.args_at :], game.seats, 1
    for at in range(row[ARG_COUNT]):
        game.end[at] = args[at]
        if 2 <= at < 2 + seats * game.score_rows:
            first, game.end[at] = at - (at - 2) % seats, 0
            for other in range(first, first + seats * game.for_places):
                game.end[at] += args[other] < args[at]
        key = mixed(key, game.end[at])
    entry = key & _CACHED_ENDS - 1
    if game.end_keys[entry] != key:
        game.ask_payoffs(entry)
        game.end_keys[entry] = key
    known = game.end_payoffs[entry * seats * (1 + seats) :]
    for seat in range(seats):
        worths[seat], leads[seat] = known[seat], 0.0
        for other in range(seats * min(game.score_rows, 1)):
            leads[seat] += args[2 + other] * known[(1 + other) * seats + seat]
