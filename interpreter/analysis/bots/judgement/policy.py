"""Kernels for how `learned` chooses.

The actor rates each option from what its seat sees. The critic rates a whole position for every
seat. Where there are no secrets, the actor's favourites are tried, and both have a say.
Where there are, the critic has no say: it only tells the actor in practice how a move turned out.
"""

from ruleplay.analysis.bots.judgement import features
from ruleplay.analysis.bots.judgement.features import Question, Senses, Tape
from ruleplay.analysis.bots.judgement.network import Network, activated, summed
from ruleplay.analysis.bots.native_game import NativeGame, advance, list_options, payoffs
from ruleplay.machine.native.kernels import (
    Floats,
    Ints,
    Record,
    Vector,
    Vectors,
    copy,
    dot,
    exp,
    fraction,
    log,
    mixed,
)
from ruleplay.machine.native.rows import DRAWN, END, STOP, SUBJECT, TURN

MOST_TRIED = 8
_EFFORT_A_FEATURE = 16
_EFFORT_A_READER = 5


class Mind(Record):
    """One thread's use of what was learned."""

    actor: Network
    critic: Network
    views: list[Senses]
    """By seat."""
    overview: Senses
    biases: Ints
    """The actor's feature that is always there, by seat."""
    first_output: int
    """The critic's features from here on stand for the seats. The one before is always there."""
    looks_ahead: bool
    worth_weight: float
    lead_weight: float
    """A reward is a seat's two payoffs with these weights, less `mean_reward`."""
    mean_reward: float
    best_reward: float
    """Of those met so far. No hope is rated as highly, or a sure win could be passed over."""
    spread: float
    """How much a move typically changes a seat's prospects. Ratings are in this unit."""
    temperature: float
    trust: float
    """How much the critic counts beside the actor, from 0 to 1."""
    tape: Tape
    zero: Vectors
    options: Ints
    ratings: Floats
    chances: Floats
    hopes: Floats
    """For each of `options`: the actor's rating, its chance, and the critic's rating."""
    ends: int
    """Which of the options that were tried end the game, as bits."""
    trial: Ints
    values: Floats
    leads: Floats


def rewards(game: NativeGame, mind: Mind, row: Ints, values: Floats) -> None:
    """Of a row at its end, by seat."""
    payoffs(game, row, values, mind.leads)
    for seat in range(game.seats):
        weighed = mind.worth_weight * values[seat] + mind.lead_weight * mind.leads[seat]
        values[seat] = weighed - mind.mean_reward


def total(game: NativeGame, mind: Mind, network: Network, start: int) -> Vector:
    """The weights of what is on the tape from a place on."""
    game.effort += _EFFORT_A_FEATURE * (mind.tape.length - start)
    return summed(network, mind.tape, start, mind.tape.length, mind.zero[0])


def read_position(game: NativeGame, mind: Mind, row: Ints) -> int:
    """Puts the critic's inputs for a waiting row on the tape, and says where they begin."""
    start = features.open_list(mind.tape)
    features.add(mind.tape, mind.first_output - 1, 1.0)
    features.read_state(mind.overview, row, mind.tape)
    features.read_locals(mind.overview, row, mind.tape)
    game.effort += _EFFORT_A_READER * mind.overview.reader_count
    return start


def judge(game: NativeGame, mind: Mind, row: Ints, values: Floats) -> None:
    """The reward that each seat can expect. It reads every secret of the row."""
    if row[STOP] == END:
        rewards(game, mind, row, values)
        return
    hidden = mind.zero[0]
    if row[STOP] < TURN:
        start = read_position(game, mind, row)
        hidden = activated(total(game, mind, mind.critic, start))
        mind.tape.length = start
    for seat in range(game.seats):
        values[seat] = dot(hidden, mind.critic.weights[mind.first_output + seat])


def read_view(game: NativeGame, mind: Mind, row: Ints) -> int:
    """Puts the actor's inputs for a decision on the tape, and says where they begin."""
    senses, start = mind.views[row[SUBJECT]], features.open_list(mind.tape)
    features.add(mind.tape, mind.biases[row[SUBJECT]], 1.0)
    features.read_state(senses, row, mind.tape)
    features.read_recent(senses, row, mind.tape)
    if mind.looks_ahead:
        features.read_locals(senses, row, mind.tape)
    game.effort += _EFFORT_A_READER * senses.reader_count
    return start


def rate(game: NativeGame, mind: Mind, row: Ints, count: int) -> Question:
    """The actor's `ratings` of the first so many `options`. The view stays on the tape."""
    senses, tape = mind.views[row[SUBJECT]], mind.tape
    hidden = activated(total(game, mind, mind.actor, read_view(game, mind, row)))
    question = features.question_at(senses, row, tape)
    for at in range(count):
        start = features.open_list(tape)
        features.read_option(senses, question, row, mind.options[at], tape)
        mind.ratings[at] = dot(hidden, total(game, mind, mind.actor, start))
        game.effort += question.effort
        tape.length = start
    return question


def shortlist(mind: Mind, count: int, key: int) -> int:
    """Moves `MOST_TRIED` options to the front, drawn by their ratings without putting back."""
    for at in range(count):
        noise = -log(1e-9 - log(fraction(key, at)))
        mind.chances[at] = mind.ratings[at] + 2 * mind.temperature * noise
    for front in range(MOST_TRIED):
        best = front
        for at in range(front + 1, count):
            best = at if mind.chances[at] > mind.chances[best] else best
        mind.options[front], mind.options[best] = mind.options[best], mind.options[front]
        mind.ratings[front], mind.ratings[best] = mind.ratings[best], mind.ratings[front]
        mind.chances[best] = mind.chances[front]
    return MOST_TRIED


def try_out(game: NativeGame, mind: Mind, row: Ints, count: int) -> None:
    """The critic's `hopes` for the first so many `options`, by where each leads."""
    tape, trial, seat = mind.tape, mind.trial, row[SUBJECT]
    start = features.open_list(tape)
    features.add(tape, mind.first_output - 1, 1.0)
    features.read_state(mind.overview, row, tape)
    before, mind.ends = total(game, mind, mind.critic, start), 0
    for at in range(count):
        copy(row, trial, game.width)
        advance(game, trial, mind.options[at], game.uncounted)
        if trial[STOP] < TURN:
            tape.length = start
            features.read_changes(mind.overview, row, trial, tape)
            features.read_locals(mind.overview, trial, tape)
            hidden = activated(before + total(game, mind, mind.critic, start))
            hope = dot(hidden, mind.critic.weights[mind.first_output + seat])
            doubted = max(hope - 0.8 * mind.best_reward, 0.0)
            mind.values[seat] = hope - doubted + doubted / (1 + doubted * 7 / mind.best_reward)
        else:
            judge(game, mind, trial, mind.values)
        mind.hopes[at] = mind.values[seat] / mind.spread
        if trial[STOP] == END:
            mind.ends |= 1 << at
        game.effort += _EFFORT_A_READER * mind.overview.reader_count + 8 * _EFFORT_A_FEATURE
    tape.length = start


def weigh(mind: Mind, count: int, exploration: float) -> None:
    """Works out `chances`, of which a share is spread evenly. Against an end, which is worth just
    what it is, only the critic's hopes can be held."""
    shares = count if count <= 2 * MOST_TRIED else 2 * count  # Of many bids, try the lowest most.
    trust, best, whole = 1.0 if mind.ends else mind.trust, -1e30, 0.0
    for at in range(count):
        mind.chances[at] = mind.ratings[at] + trust * (mind.hopes[at] - mind.ratings[at])
        best = max(best, mind.chances[at])
    for at in range(count):
        mind.chances[at] = exp((mind.chances[at] - best) / mind.temperature)
        whole += mind.chances[at]
    for at in range(count):
        mind.chances[at] = mind.chances[at] * (1 - exploration) / whole + exploration / shares
    mind.chances[0] += exploration * (shares - count) / shares


def drawn(chances: Floats, count: int, share: float) -> int:
    """The index at which the running sum passes a share."""
    for at in range(count - 1):
        share -= chances[at]
        if share < 0:
            return at
    return count - 1


def choose_among(game: NativeGame, mind: Mind, row: Ints, count: int, key: int) -> int:
    """One of the first so many `options`. The key is the game's."""
    if count > 1:
        key, start = mixed(key, row[DRAWN] + 1), mind.tape.length
        rate(game, mind, row, count)
        mind.tape.length = start
        if mind.looks_ahead:
            count = shortlist(mind, count, key) if count > MOST_TRIED else count
            try_out(game, mind, row, count)
        weigh(mind, count, 0.0)
    return int(mind.options[drawn(mind.chances, count, fraction(key, -1))])


def choose(game: NativeGame, mind: Mind, row: Ints, key: int) -> int:
    """The move at a decision."""
    return choose_among(game, mind, row, list_options(game, row, mind.options), key)
