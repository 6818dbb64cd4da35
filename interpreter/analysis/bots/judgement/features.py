"""Kernels that turn a row into features: numbered facts, each with an amount.

What they read is given by tables, which `senses.py` makes for each game and seat.
"""

from ruleplay.analysis.bots import native_game
from ruleplay.analysis.bots.native_game import (
    FACES,
    MOST_DICE,
    MOST_PICKS,
    PICKED,
    PICKS,
    RECENT,
    STAGE,
)
from ruleplay.machine.instructions import PC, WORD_BITS
from ruleplay.machine.native.kernels import (
    Floats,
    Ints,
    Record,
    bit_length,
    count_bits,
    lowest_bit,
    mixed,
)
from ruleplay.machine.native.rows import SITE, STATE, VIEWER_BITS
from ruleplay.model.types import NONE

HASHED = 1 << 12
"""The first so many features stand for facts that are too many to list."""
MOST_COUNTED = 4
HOLDERS_A_WORD = 7
_EXACT = 16
_LARGEST_LOCAL = 400

MEMBER, NUMBER, AMOUNT, BITS, BIT_COUNT, CELLS, SIGHTED, TOP, ITEMS = range(9)
"""How a slot is read. `TOP` and `ITEMS` begin at a length, and read the slots after it."""
ADDRESS, WAY, FIRST, LOW, SIZE, STRIDE = range(6)
"""The columns of a reader. `FIRST` is where it begins in `Senses.numbers`. For cells, `LOW` is the
bits of one and `SIZE` how many are read; for a sighting it is the seat."""
READER = 6


class Tape(Record):
    """Lists of features, one after the other. In the last, no feature stands twice."""

    features: Ints
    amounts: Floats
    length: int
    room: int
    opened: int
    """Where the last list begins."""
    places: Ints
    """By feature, where it was last written."""


class Part(Record):
    """What there is to say of the values of one part of a decision. Lists that differ by value lie
    one after the other, and a table of `starts` says where each begins."""

    size: int
    starts: Ints
    features: Ints
    amounts: Floats
    traits: Ints
    """Readers of the attributes of the first value. Those of the others follow them in the row."""
    trait_count: int
    holders: Ints
    """Readers of the places that can hold such values. Their `FIRST` is added to what they find,
    and one more column is 1 in the last reader of a place."""
    holder_count: int
    relation_count: int
    relative_starts: Ints
    relatives: Ints
    """For each value and relation, such as next to it or of its suit, the values that are so."""
    first_held: int
    """From here on, `Senses.numbers` say how many relatives a holder has."""
    held: Ints
    """For each value, how often the holders have it: a byte each."""
    picks_dice: bool
    """Whether a value is a set of dice."""
    sighted_at: int
    """Where the sighting of the first value's pile is, if there is any."""
    latest_sighted_at: int
    first_sighted: int
    """From here on, `Senses.numbers` say which other sightings are of the same card."""


class Question(Record):
    """A decision, or a stage of a wide one."""

    parts: list[Part]
    part_count: int
    combinations: int
    salt: int
    effort: int
    """Of reading one option, in instructions."""


class Senses(Record):
    """What one seat sees, or what there is to see."""

    seat: int
    readers: Ints
    reader_count: int
    numbers: Ints
    """The features that readers give."""
    salts: Ints
    """By site, a hash of its name."""
    names: Ints
    """By site, the number of its name."""
    is_secret: Ints
    first_question: Ints
    questions: list[Question]
    local_starts: Ints
    locals: Ints
    """By PC, the slots with the rules' passing values, which may be anybody's secrets."""


def open_list(tape: Tape) -> int:
    """Begins another, and says where."""
    tape.opened = tape.length
    return tape.length


def add(tape: Tape, feature: int, amount: float) -> None:
    """To the last list."""
    place = tape.places[feature]
    if tape.opened <= place < tape.length and tape.features[place] == feature:
        tape.amounts[place] += amount
    else:
        tape.places[feature] = tape.length
        tape.features[tape.length] = feature
        tape.amounts[tape.length] = amount
        tape.length += 1


def bucket(number: int) -> int:
    """Small numbers stand for themselves, and larger ones share four buckets to a doubling."""
    size = abs(number)
    if size > _EXACT:
        doublings = bit_length(size) - bit_length(_EXACT)
        size = _EXACT + 4 * doublings + (size >> doublings + 2 & 3)
    return size if number >= 0 else -size


def _top_card(row: Ints, reader: Ints) -> int:
    """-1 if there is none, or it is undecided."""
    length = row[reader[ADDRESS]]
    if length == 0:
        return -1
    word = row[reader[ADDRESS] + reader[STRIDE] * (1 + (length - 1) // reader[SIZE])]
    return int(word >> (length - 1) % reader[SIZE] * reader[LOW] & (1 << reader[LOW]) - 1) - 1


def _sighted_card(word: int, seat: int) -> int:
    return (word >> VIEWER_BITS) - 1 if word >> seat & 1 else -1


def _members(row: Ints, reader: Ints, found: Ints) -> int:
    """Lists what a reader of members finds, each counted from its first possible one."""
    word, way, count = row[reader[ADDRESS]], reader[WAY], 0
    if way == BITS:
        while word:
            found[count] = lowest_bit(word)
            count, word = count + 1, word & word - 1
    elif way == CELLS:
        word &= (2 << reader[LOW] * reader[SIZE] - 1) - 1
        while word:
            found[count] = (word & (1 << reader[LOW]) - 1) - 1
            count, word = count + (found[count] >= 0), word >> reader[LOW]
    elif way == SIGHTED:
        found[0] = _sighted_card(word, reader[LOW])
        count = found[0] >= 0
    elif way == ITEMS:
        count = word
        for at in range(count):
            found[at] = row[reader[ADDRESS] + reader[STRIDE] * (1 + at)] - reader[LOW]
    else:
        found[0] = _top_card(row, reader) if way == TOP else word - reader[LOW]
        count = found[0] >= 0
    return count


def read(senses: Senses, row: Ints, reader: Ints, tape: Tape, sign: float) -> None:
    """Adds what one reader finds, or takes it away."""
    word, way, numbers = row[reader[ADDRESS]], reader[WAY], senses.numbers[reader[FIRST] :]
    if way == NUMBER:
        if word != NONE:
            place = min(max(bucket(word) - reader[LOW], 0), reader[SIZE] - 1)
            add(tape, numbers[1 + place], sign)
            add(tape, numbers[0], sign * word)
    elif way == AMOUNT or way == BIT_COUNT:  # noqa: SIM109 (kernels have no tuples)
        if word:
            add(tape, numbers[0], sign * (word if way == AMOUNT else count_bits(word)))
    else:
        found = tape.features[tape.room :]
        for at in range(_members(row, reader, found)):
            add(tape, numbers[found[at]], sign)


def read_state(senses: Senses, row: Ints, tape: Tape) -> None:
    """All attributes in sight."""
    for at in range(senses.reader_count):
        read(senses, row, senses.readers[at * READER :], tape, 1.0)


def read_changes(senses: Senses, before: Ints, after: Ints, tape: Tape) -> None:
    """The difference between `read_state` of two rows."""
    for at in range(senses.reader_count):
        reader = senses.readers[at * READER :]
        if before[reader[ADDRESS]] != after[reader[ADDRESS]] or reader[WAY] >= TOP:
            read(senses, before, reader, tape, -1.0)
            read(senses, after, reader, tape, 1.0)


def _add_hashed(tape: Tape, salt: int, fact: int) -> None:
    add(tape, mixed(salt, fact) & HASHED - 1, 1.0)


def _read_dice(row: Ints, picked: int, salt: int, tape: Tape) -> None:
    """Of several dice: how many show each face, and how many of those are among the picked."""
    shown, rest = 0, row[FACES] if row[FACES] >> 16 else 0
    while rest:
        face, alike, taken = rest >> (lowest_bit(rest) & ~7) & 255, 0, 0
        for die in range(MOST_DICE):
            if row[FACES] >> 8 * die & 255 == face:
                alike, taken, rest = (
                    alike + 1,
                    taken + (picked >> die & 1),
                    rest & ~(255 << 8 * die),
                )
        shown |= (taken < alike) << min(face, 30)
        _add_hashed(tape, salt, face << 8 | alike << 4 | taken)
        _add_hashed(tape, salt, alike << 4 | taken)
    if shown:
        _add_hashed(tape, salt + 1, shown)


def read_locals(senses: Senses, row: Ints, tape: Tape) -> None:
    """Where a waiting game stands within its turn, for senses that see everything."""
    salt, stop = senses.salts[row[SITE]], row[STATE + PC]
    _add_hashed(tape, salt, row[STAGE])
    _read_dice(row, 0, salt + 3, tape)
    for at in range(senses.local_starts[stop], senses.local_starts[stop + 1]):
        own, word = mixed(salt, at - senses.local_starts[stop] + 1), row[senses.locals[at]]
        if abs(word) <= _LARGEST_LOCAL:
            _add_hashed(tape, own, word)


def read_recent(senses: Senses, row: Ints, tape: Tape) -> None:
    """The last roll or decision of each name that the seat saw, and its picks in this one."""
    salt = senses.salts[row[SITE]]
    _add_hashed(tape, salt, -1 - row[STAGE])
    for at in range(min(row[PICKED], MOST_PICKS)):
        _add_hashed(tape, salt + 1, row[PICKS + at])
    _read_dice(row, 0, salt + 3, tape)
    met = 0
    for at in range(RECENT, STATE):
        site, subject = native_game.site_of(row[at]), native_game.subject_of(row[at])
        if site < 0:
            break
        name = 1 << senses.names[site] % WORD_BITS
        if met & name or (senses.is_secret[site] and subject != senses.seat):
            continue
        met |= name
        when = 2 * native_game.is_of_this_turn(row, row[at]) + (subject == senses.seat)
        _add_hashed(tape, senses.salts[site] + 2 + when, native_game.option_of(row[at]))


def question_at(senses: Senses, row: Ints, tape: Tape) -> Question:
    """What the seat is asked, made ready for `read_option`."""
    question = senses.questions[int(senses.first_question[row[SITE]] + row[STAGE])]
    found = tape.features[tape.room :]
    for number in range(question.part_count):
        part = question.parts[number]
        for at in range(part.size * ((part.holder_count + HOLDERS_A_WORD - 1) // HOLDERS_A_WORD)):
            part.held[at] = 0
        reader, holder = part.holders, 0
        while holder < part.holder_count:
            held = part.held[holder // HOLDERS_A_WORD * part.size :]
            for at in range(_members(row, reader, found)):
                value = found[at] + reader[FIRST]
                if 0 <= value < part.size:
                    held[value] += 1 << holder % HOLDERS_A_WORD * 8
            reader, holder = reader[READER + 1 :], holder + reader[READER]
    return question


def read_option(senses: Senses, question: Question, row: Ints, option: int, tape: Tape) -> None:
    """What the seat can tell of an option without making the move."""
    _add_hashed(tape, question.salt, option)
    if option >= question.combinations:
        return
    for number in range(question.part_count - 1, -1, -1):
        part = question.parts[number]
        value, option = option % part.size if number else option, option // part.size
        for at in range(part.starts[value], part.starts[value + 1]):
            add(tape, part.features[at], part.amounts[at])
        for at in range(part.trait_count):
            read(senses, row[value:], part.traits[at * READER :], tape, 1.0)
        if part.picks_dice:
            _read_dice(row, value, question.salt + 1, tape)
        if part.sighted_at:
            _read_sighting(senses, part, row, value, tape)
        for relation in range(part.relation_count):
            _read_relatives(senses, part, value, relation, tape)


def _read_sighting(senses: Senses, part: Part, row: Ints, value: int, tape: Tape) -> None:
    card, fact = _sighted_card(row[part.sighted_at + value], senses.seat), 0
    for other in range(part.size * (card >= 0)):
        is_twin = (
            other != value and _sighted_card(row[part.sighted_at + other], senses.seat) == card
        )
        fact = max(fact, 1 + is_twin)
    if card >= 0 and card == _sighted_card(row[part.latest_sighted_at], senses.seat):
        fact += 2
    add(tape, senses.numbers[part.first_sighted + fact], 1.0)


def _read_relatives(senses: Senses, part: Part, value: int, relation: int, tape: Tape) -> None:
    starts = part.relative_starts[value * part.relation_count + relation :]
    for first in range(0, part.holder_count, HOLDERS_A_WORD):
        held, counts = part.held[first // HOLDERS_A_WORD * part.size :], 0
        for at in range(starts[0], starts[1]):
            counts += held[part.relatives[at]]
        counts &= (1 << 8 * min(HOLDERS_A_WORD, part.holder_count - first)) - 1
        while counts:
            byte = lowest_bit(counts) >> 3
            count = min(counts >> 8 * byte & 255, MOST_COUNTED)
            fact = (relation * part.holder_count + first + byte) * MOST_COUNTED + count - 1
            add(tape, senses.numbers[part.first_held + fact], 1.0)
            counts &= ~(255 << 8 * byte)
