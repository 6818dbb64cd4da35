"""All states that fit the evidence, each once and with its probability, while they are few."""

import numpy as np

from ruleplay.analysis.bots.guesses.evidence import (
    COLUMNS,
    OPTION,
    Dice,
    Evidence,
    are_alike,
    chance_at,
    copy_row,
    option_range,
    share,
    take,
)
from ruleplay.analysis.bots.native_game import NativeGame
from ruleplay.machine.native.kernels import Floats, Ints, Record, ints, mixed
from ruleplay.machine.native.rows import ARG_COUNT, STATE
from ruleplay.runtime.history import UNSEEN

_TRIES_A_STATE = 16
_MOST_OPTIONS = 1 << 16
_PAST_WORDS = 1 << 23


class Census(Record):
    """`census_of` makes it."""

    evidence: Evidence
    most: int
    rows: Ints
    """Two runs of `most + 1`: the present ones from `first` on, and room for the next."""
    weights: Floats
    first: int
    count: int
    done: int
    """How many steps are taken into account."""
    table: Ints
    """A hash table of the next rows, by their numbers from 1."""
    table_size: int
    sure_row: Ints
    sure_step: int
    """The latest before which there was only one state, and that state."""
    sure_link: int
    links: Ints
    """By row, where its hidden inputs end in `pasts`."""
    pasts: Ints
    """Pairs of the link before and an option, from link 2 on."""
    past_size: int
    """How much of that is used; 0 if no pasts are kept."""
    keeps_apart: bool
    """Whether each past has a row of its own. If not, a row has one of its pasts by chance."""
    dice: Dice


def census_of(evidence: Evidence, key: int, first_row: Ints, most: int) -> Census:
    """Before any step."""
    width, table_size = evidence.game.width, 2 << most.bit_length()
    census = Census(
        evidence=evidence,
        most=most,
        rows=np.empty(2 * (most + 1) * width, np.int64),
        weights=np.ones(2 * (most + 1)),
        links=ints(2 * (most + 1)),
        dice=Dice(key=key),
        count=1,
        table=ints(table_size),
        table_size=table_size,
        sure_row=first_row.copy(),
    )
    census.rows[:width] = first_row
    return census


def keep_pasts(census: Census, apart: bool) -> None:
    """Before any step."""
    census.pasts, census.past_size, census.keeps_apart = np.empty(_PAST_WORDS, np.int64), 2, apart


def past(census: Census, link: int) -> Ints:
    """The hidden options up to a link."""
    options = []
    while link:
        link, option = census.pasts[link : link + 2].tolist()
        options.append(option)
    return np.array(options[::-1], np.int64)


def listed(census: Census) -> tuple[Ints, Floats]:
    """The rows, and their probabilities."""
    present = slice(census.first, census.first + census.count)
    return census.rows.reshape(-1, census.evidence.game.width)[present], census.weights[present]


# Kernels


def count_on(game: NativeGame, census: Census, steps: int) -> int:
    """Up to so many steps. If the states get too many, or none is left, `count` becomes 0."""
    while census.count and census.done < steps and not game.halted:
        census.count = _filter(game, census, census.evidence.steps[census.done * COLUMNS :])
        census.done += 1
        if census.count == 1:
            copy_row(game, census.rows[census.first * game.width :], census.sure_row)
            census.sure_step, census.sure_link = census.done, census.links[census.first]
    return census.count


def _filter(game: NativeGame, census: Census, step: Ints) -> int:
    other, count, tries, total = census.most + 1 - census.first, 0, 0, 0.0
    is_hidden, size = step[OPTION] == UNSEEN, census.table_size
    while size > 4 * census.count and not is_hidden:
        size >>= 1
    for at in range(size):
        census.table[at] = 0
    for number in range(census.first, census.first + census.count):
        row = census.rows[number * game.width :]
        first = 0 if is_hidden else step[OPTION]
        end = option_range(game, row) if is_hidden else first + 1
        if end - first > _MOST_OPTIONS:
            return 0
        for option in range(first, end):
            weight = census.weights[number] * chance_at(census.evidence, step, row, option)
            if weight == 0:
                continue
            new, tries = census.rows[(other + count) * game.width :], tries + 1
            copy_row(game, row, new)
            if take(census.evidence, step, new, option) < 0:
                same = other + count
                same = same if census.keeps_apart else _entered(game, census, size, same)
                if same == other + count:
                    census.weights[same], count = 0.0, count + 1
                census.weights[same] += weight
                total += weight
                if census.past_size and share(census.dice) * census.weights[same] < weight:
                    census.links[same] = _link(census, census.links[number], option, is_hidden)
                if census.past_size == _PAST_WORDS:
                    return 0
            if count > census.most or tries > _TRIES_A_STATE * census.most:
                return 0
    for number in range(other, other + count):
        census.weights[number] /= total
    census.first = other
    return count


def _link(census: Census, earlier: int, option: int, is_hidden: bool) -> int:
    if not is_hidden:
        return earlier
    link = census.past_size
    census.pasts[link], census.pasts[link + 1], census.past_size = earlier, option, link + 2
    return link


def _entered(game: NativeGame, census: Census, size: int, number: int) -> int:
    """The number of an earlier row like this one, or else its own."""
    row, key = census.rows[number * game.width :], 0
    for at in range(STATE, game.args_at + row[ARG_COUNT]):
        key ^= mixed(row[at], at)
    while census.table[key & size - 1]:
        same = census.table[key & size - 1] - 1
        if are_alike(game, row, census.rows[same * game.width :]):
            return int(same)
        key += 1
    census.table[key & size - 1] = number + 1
    return number
