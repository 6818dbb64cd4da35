"""Kernels that play a game against itself and learn from it.

The critic learns by TD(lambda). The actor learns by how much better one option is than another:
from the critic's ratings where it looks ahead, and else from what came of the move that was made.
"""

from ruleplay.analysis.bots.judgement import features, policy
from ruleplay.analysis.bots.judgement.network import (
    activated,
    before_activation,
    nudge,
    summed,
    train,
)
from ruleplay.analysis.bots.judgement.policy import MOST_TRIED, Mind
from ruleplay.analysis.bots.native_game import NativeGame, advance, list_options, random_option
from ruleplay.machine.native.kernels import (
    Floats,
    Ints,
    Record,
    below,
    copy,
    dot,
    fraction,
    mixed,
    sqrt,
)
from ruleplay.machine.native.rows import DECIDE, DRAWN, STOP, SUBJECT, TURN, TURNS

MOST_POSITIONS = 1 << 13
"""A longer game is cut off, and is worth what the critic thinks of its last position."""
_EFFORT_A_UPDATE = 30
_EFFORT_A_STEP = 80
_LARGEST_ERROR = 4.0
_DECAY = 0.9
"""The lambda."""
_DISCOUNT = 0.999
"""So that who is ahead brings the game to its end."""
_LESSONS = 24
"""About so many positions of a game teach the critic. From all, it would learn games by heart."""
_BLUNDER = 0.5
"""What follows a move that is rated so far below the best says nothing of what came before."""
_CARELESS_GAMES, _CARELESSNESS = 3, 0.25
"""In one of so many games a seat strays so often, as a stranger would."""

_VIEW, _TAKEN, _OTHER, _STOP, _SEAT, _POSITION = range(6)
"""The columns of a move: where three lists lie on the tape, who moved, and from which position."""
MOVE = 6


class Practice(Record):
    """The settings of some games, and the notes on one."""

    mind: Mind
    first_row: Ints
    row: Ints
    key: int
    games: int
    decisions: int
    exploration: float
    reserve: int
    """So much of the tape may be needed for one decision."""
    has_blundered: bool
    """Whether a move that was known to be bad has been tried since the last position."""
    position_count: int
    follows_blunder: Ints
    positions: Ints
    """Where the list of each begins and ends on the tape."""
    values: Floats
    """By position and seat, what the critic thought."""
    advantages: Floats
    """By position and seat, how much better it went on."""
    move_count: int
    moves: Ints
    margins: Floats
    """For each move, by how much the actor or the critic favoured it, and its weight."""
    squares: float
    """Of what the actor was told, for `spread`."""


def practise(game: NativeGame, practice: Practice, effort: int, decisions: int) -> int:
    """Plays until either has been reached."""
    while game.effort < effort and practice.decisions < decisions and not game.halted:
        _play(game, practice, mixed(practice.key, practice.games))
        _teach_critic(game, practice)
        _teach_actor(game, practice)
        practice.games += 1
        practice.decisions += 1
    return 0


def _play(game: NativeGame, practice: Practice, key: int) -> None:
    mind, row, tape = practice.mind, practice.row, practice.mind.tape
    copy(practice.first_row, row, game.width)
    advance(game, row, 0, game.uncounted)
    tape.length = practice.position_count = practice.move_count = 0
    noted_in_turn, is_noted = -1, False
    while row[STOP] < TURN and not game.halted:
        if (
            practice.position_count + 3 > MOST_POSITIONS
            or tape.length + practice.reserve > tape.room
        ):
            break
        count = list_options(game, row, mind.options) if row[STOP] == DECIDE else 0
        is_needed = (count > 1 and not mind.looks_ahead) or row[TURNS] > noted_in_turn + 1
        if is_needed and not is_noted:
            _note_position(game, practice)
            noted_in_turn = row[TURNS]
        if count > 1:
            option = _decide(game, practice, count, mixed(key, row[DRAWN] + 1))
        else:
            option = random_option(game, row, key)
        advance(game, row, option, game.uncounted)
        game.effort += _EFFORT_A_STEP
        is_noted = count > 1 and row[STOP] < TURN
        if is_noted:
            _note_position(game, practice)
            noted_in_turn = row[TURNS]


def _note_position(game: NativeGame, practice: Practice) -> None:
    mind, at = practice.mind, practice.position_count
    start = policy.read_position(game, mind, practice.row)
    hidden = activated(policy.total(game, mind, mind.critic, start))
    for seat in range(game.seats):
        output = mind.critic.weights[mind.first_output + seat]
        practice.values[at * game.seats + seat] = dot(hidden, output)
    practice.positions[2 * at], practice.positions[2 * at + 1] = start, mind.tape.length
    practice.follows_blunder[at], practice.has_blundered = practice.has_blundered, False
    practice.position_count += 1


def _decide(game: NativeGame, practice: Practice, count: int, key: int) -> int:
    """Makes a move, and notes it together with another option to hold it against."""
    mind, row, tape = practice.mind, practice.row, practice.mind.tape
    move = practice.moves[practice.move_count * MOVE :]
    move[_VIEW], move[_SEAT], move[_POSITION] = (
        tape.length,
        row[SUBJECT],
        practice.position_count - 1,
    )
    senses = mind.views[row[SUBJECT]]
    if count > MOST_TRIED or not mind.looks_ahead:
        question = policy.rate(game, mind, row, count)
    else:
        policy.read_view(game, mind, row)
        question = features.question_at(senses, row, tape)
    if mind.looks_ahead:
        if count > MOST_TRIED:
            stranger = mind.options[below(key, -2, count)]
            count = policy.shortlist(mind, count, key)
            mind.options[count - 1] = stranger
        policy.try_out(game, mind, row, count)
    is_careless = practice.games % (_CARELESS_GAMES * game.seats) == row[SUBJECT]
    policy.weigh(mind, count, _CARELESSNESS if is_careless else practice.exploration)
    taken = policy.drawn(mind.chances, count, fraction(key, -1))
    margin = practice.margins[2 * practice.move_count :]
    if mind.looks_ahead:
        other = (taken + 1 + below(key, -3, count - 1)) % count
        for at in range(count):
            practice.has_blundered |= mind.ratings[at] > mind.ratings[taken] + _BLUNDER
        margin[0], margin[1] = mind.ratings[taken] - mind.ratings[other], 1.0
    else:
        margin[0], margin[1] = mind.ratings[taken], 1 - mind.chances[taken]
        for at in range(count):
            margin[0] -= mind.chances[at] * mind.ratings[at]
        mind.chances[taken] = 0.0
        other = policy.drawn(mind.chances, count, fraction(key, -3) * margin[1])
    move[_TAKEN] = features.open_list(tape)
    features.read_option(senses, question, row, mind.options[taken], tape)
    move[_OTHER] = features.open_list(tape)
    features.read_option(senses, question, row, mind.options[other], tape)
    move[_STOP] = tape.length
    practice.move_count += 1
    practice.decisions += 1
    return int(mind.options[taken])


def _teach_critic(game: NativeGame, practice: Practice) -> None:
    mind, seats = practice.mind, game.seats
    last = practice.position_count
    policy.judge(game, mind, practice.row, practice.values[last * seats :])
    practice.follows_blunder[last], practice.has_blundered = practice.has_blundered, False
    for seat in range(seats):
        mind.best_reward = max(mind.best_reward, practice.values[last * seats + seat])
        practice.advantages[last * seats + seat] = 0.0
    for at in range(last - 1, -1, -1):
        if practice.follows_blunder[at + 1]:
            for seat in range(seats):
                practice.advantages[at * seats + seat] = 0.0
            continue
        for seat in range(seats):
            here = at * seats + seat
            surprise = _DISCOUNT * practice.values[here + seats] - practice.values[here]
            later = practice.advantages[here + seats]
            practice.advantages[here] = surprise + _DECAY * later
        if below(practice.key + practice.games, at, last) < _LESSONS:
            _correct_critic(game, practice, at)


def _correct_critic(game: NativeGame, practice: Practice, at: int) -> None:
    mind, critic = practice.mind, practice.mind.critic
    start, stop = practice.positions[2 * at], practice.positions[2 * at + 1]
    inner = summed(critic, mind.tape, start, stop, mind.zero[0])
    hidden, back = activated(inner), mind.zero[0]
    square = dot(hidden, hidden)
    for seat in range(game.seats):
        here = at * game.seats + seat
        target = practice.values[here] + practice.advantages[here]
        weights = critic.weights[mind.first_output + seat]
        error = target - dot(hidden, weights)
        back = back + weights * error
        nudge(critic, mind.first_output + seat, 1.0, hidden * error, square * error * error)
    train(critic, mind.tape, start, stop, before_activation(inner, back))
    game.effort += _EFFORT_A_UPDATE * (stop - start + 2 * game.seats)


def _teach_actor(game: NativeGame, practice: Practice) -> None:
    mind, tape, actor = practice.mind, practice.mind.tape, practice.mind.actor
    for at in range(practice.move_count):
        move, margin = practice.moves[at * MOVE :], practice.margins[2 * at :]
        inner = summed(actor, tape, move[_VIEW], move[_TAKEN], mind.zero[0])
        taken = summed(actor, tape, move[_TAKEN], move[_OTHER], mind.zero[0])
        apart = taken - summed(actor, tape, move[_OTHER], move[_STOP], mind.zero[0])
        hidden = activated(inner)
        if mind.looks_ahead:
            gain, error = margin[0], margin[0] - dot(hidden, apart)
        else:
            gain = practice.advantages[move[_POSITION] * game.seats + move[_SEAT]] / mind.spread
            error = gain - margin[0]
        practice.squares += (gain * gain * mind.spread * mind.spread - practice.squares) * 1e-4
        error = margin[1] * min(max(error, -_LARGEST_ERROR), _LARGEST_ERROR)
        if margin[1] > 0.01:
            train(actor, tape, move[_TAKEN], move[_OTHER], hidden * error)
            train(actor, tape, move[_OTHER], move[_STOP], hidden * -error)
            train(actor, tape, move[_VIEW], move[_TAKEN], before_activation(inner, apart * error))
        game.effort += _EFFORT_A_UPDATE * (move[_STOP] - move[_VIEW])
    mind.spread = max(sqrt(practice.squares), 1e-3)
