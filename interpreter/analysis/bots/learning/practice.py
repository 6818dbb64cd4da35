"""Kernels that play a game against itself and learn from it.

The critic learns by TD(lambda). The actor learns by how much better than expected things went after
a move, in the critic's judgement.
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
"""The lambda for judging a move."""
_SHORTEST_TRACE, _TRACE_IN_GAMES = 10.0, 0.3
"""The critic's lambda reaches so many positions ahead, or such a share of a long game."""
_LEAST_TRUST, _FIRST_DISAGREEMENT = 0.25, 50.0
_DISCOUNT = 0.999
"""So that who is ahead brings the game to its end."""
_FORGETTING = 2e-5
_LESSONS = 24
"""So many positions of a game teach the critic, or half. From all it would learn by heart."""
_BLUNDER = 0.5
"""What follows a move that is rated so far below the best says nothing of what came before."""
_CARELESS_GAMES, _CARELESSNESS = 3, 0.25
"""In one of so many games a seat strays so often, as a stranger would."""

_VIEW, _TAKEN, _OTHER, _STOP, _SEAT, _POSITION = range(6)
"""The columns of a move: where three lists lie on the tape, who moved, and from which position."""
MOVE = 6
_RATED, _HOPED, _WEIGHT = range(3)
"""By how much the actor and the critic favoured a move over the mean, and how unlikely it was."""
MARGIN = 3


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
    targets: Floats
    squares: float
    """Of what the actor was told, for `spread`."""
    disagreement: float
    critic_was_right: float
    """Running sums for `trust`, which is the least-squares fit of what came of the moves."""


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
        practice.position_count - 1 + mind.looks_ahead,
    )
    senses = mind.views[row[SUBJECT]]
    question = policy.rate(game, mind, row, count)
    if mind.looks_ahead:
        count = policy.shortlist(mind, count, key) if count > MOST_TRIED else count
        policy.try_out(game, mind, row, count)
    is_careless = practice.games % (_CARELESS_GAMES * game.seats) == row[SUBJECT]
    policy.weigh(mind, count, _CARELESSNESS if is_careless else practice.exploration)
    taken = policy.drawn(mind.chances, count, fraction(key, -1))
    margin = practice.margins[MARGIN * practice.move_count :]
    margin[_RATED], margin[_HOPED] = mind.ratings[taken], mind.hopes[taken]
    margin[_WEIGHT] = 1 - mind.chances[taken]
    for at in range(count):
        margin[_RATED] -= mind.chances[at] * mind.ratings[at]
        margin[_HOPED] -= mind.chances[at] * mind.hopes[at]
    practice.has_blundered |= margin[_HOPED] < -_BLUNDER and mind.chances[taken] < 0.5 / count
    mind.chances[taken] = 0.0
    other = policy.drawn(mind.chances, count, fraction(key, -3) * margin[_WEIGHT])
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
    decay = 1 - 1 / max(_SHORTEST_TRACE, last * _TRACE_IN_GAMES)
    policy.judge(game, mind, practice.row, practice.values[last * seats :])
    practice.follows_blunder[last], practice.has_blundered = practice.has_blundered, False
    for seat in range(seats):
        mind.best_reward = max(mind.best_reward, practice.values[last * seats + seat])
        practice.advantages[last * seats + seat] = practice.targets[seat] = 0.0
    for at in range(last - 1, -1, -1):
        if practice.follows_blunder[at + 1]:
            for seat in range(seats):
                practice.targets[seat] = practice.advantages[at * seats + seat] = 0.0
            continue
        for seat in range(seats):
            here = at * seats + seat
            surprise = _DISCOUNT * practice.values[here + seats] - practice.values[here]
            later = practice.advantages[here + seats]
            practice.advantages[here] = surprise + _DECAY * later
            practice.targets[seat] = surprise + decay * practice.targets[seat]
        if below(practice.key + practice.games, at, last) < max(_LESSONS, last // 2):
            _correct_critic(game, practice, at)


def _correct_critic(game: NativeGame, practice: Practice, at: int) -> None:
    mind, critic = practice.mind, practice.mind.critic
    start, stop = practice.positions[2 * at], practice.positions[2 * at + 1]
    inner = summed(critic, mind.tape, start, stop, mind.zero[0])
    hidden, back = activated(inner), mind.zero[0]
    square = dot(hidden, hidden)
    for seat in range(game.seats):
        here = at * game.seats + seat
        target = practice.values[here] + practice.targets[seat]
        weights = critic.weights[mind.first_output + seat]
        error = target - dot(hidden, weights)
        back = back + weights * error
        nudge(critic, mind.first_output + seat, 1.0, hidden * error, square * error * error)
    train(critic, mind.tape, start, stop, before_activation(inner, back))
    game.effort += _EFFORT_A_UPDATE * (stop - start + 2 * game.seats)


def _teach_actor(game: NativeGame, practice: Practice) -> None:
    mind, tape, actor = practice.mind, practice.mind.tape, practice.mind.actor
    for at in range(practice.move_count):
        move, margin = practice.moves[at * MOVE :], practice.margins[at * MARGIN :]
        gain = practice.advantages[move[_POSITION] * game.seats + move[_SEAT]]
        gain += margin[_HOPED] * mind.spread
        practice.squares += (gain * gain - practice.squares) * _FORGETTING
        error = min(max(gain / mind.spread - margin[_RATED], -_LARGEST_ERROR), _LARGEST_ERROR)
        dissent = margin[_HOPED] - margin[_RATED]
        practice.disagreement += dissent * dissent - practice.disagreement * _FORGETTING
        practice.critic_was_right += dissent * error - practice.critic_was_right * _FORGETTING
        if margin[_WEIGHT] > 0.01:
            error *= margin[_WEIGHT]
            inner = summed(actor, tape, move[_VIEW], move[_TAKEN], mind.zero[0])
            taken = summed(actor, tape, move[_TAKEN], move[_OTHER], mind.zero[0])
            apart = taken - summed(actor, tape, move[_OTHER], move[_STOP], mind.zero[0])
            train(actor, tape, move[_TAKEN], move[_OTHER], activated(inner) * error)
            train(actor, tape, move[_OTHER], move[_STOP], activated(inner) * -error)
            train(actor, tape, move[_VIEW], move[_TAKEN], before_activation(inner, apart * error))
            game.effort += _EFFORT_A_UPDATE * (move[_STOP] - move[_VIEW])
    mind.spread = max(sqrt(practice.squares), 1e-3)
    if mind.looks_ahead:
        right = practice.critic_was_right + _FIRST_DISAGREEMENT * mind.trust
        fit = right / (practice.disagreement + _FIRST_DISAGREEMENT)
        mind.trust = min(max(fit, _LEAST_TRUST), 1.0)
