"""Metropolis-Hastings moves among the stories that fit, so that each is told as often as it is
likely. A story's weight is the product of the chances of all its inputs, seen or not."""

from ruleplay.analysis.bots.guesses.evidence import (
    COLUMNS,
    KIND,
    LOW,
    OPTION,
    are_alike,
    chance_at,
    chance_of,
    copy_row,
    drawn_option,
    roll,
    share,
    take,
)
from ruleplay.analysis.bots.guesses.repair import extend
from ruleplay.analysis.bots.guesses.story import (
    Teller,
    adopt,
    begin_trial,
    horizon,
    rename,
    some_input,
    step_of,
    value_at,
)
from ruleplay.analysis.bots.native_game import NativeGame
from ruleplay.machine.native.kernels import Ints, copy
from ruleplay.runtime.history import UNSEEN

_KEPT, _FIXED, _DRAWN = range(3)
"""Marks: the option may give way if it has become illegal; it may not; it is drawn anew."""
_MOST_AT_ONCE = 4
_WARMING, _COOLING, _MEMORY = 0.3, 0.7, 64

_EFFORT_AN_INPUT, _EFFORT_A_GUESS = 600_000, 300_000
"""For moves, in instructions. About 3,000,000 take a millisecond."""
_FEWEST_MOVES, _MOST_MOVES = 4, 64
_WHEN_LOST = 30
"""So many times less is spent while no story fits."""


def tell_on(game: NativeGame, teller: Teller, steps: int, most: int) -> int:
    """Carries the story up to so many steps, with the most effort for a repair."""
    while teller.steps < steps and not game.halted:
        is_seen = teller.evidence.steps[teller.steps * COLUMNS + OPTION] >= 0
        extend(game, teller, most // (_WHEN_LOST if teller.story.cost else 1))
        for _ in range(_moves(teller, _EFFORT_AN_INPUT) * is_seen):
            effort = game.effort
            _move(game, teller, True)
            teller.move_effort += (game.effort - effort - teller.move_effort) / _MEMORY
    return teller.story.cost


def sample(
    game: NativeGame, teller: Teller, count: int, care: int, rows: Ints, options: Ints, kept: int
) -> int:
    """Writes rows up to their args, and the first `kept` options of each, with `care` times the
    usual moves in between. All stays as it was."""
    drawn, size = teller.dice.drawn, game.args_at
    moves = _moves(teller, _EFFORT_A_GUESS) * care
    if moves:
        adopt(game, teller, teller.story, teller.spare, teller.first, teller.steps)
    for number in range(count):
        for _ in range(0 if game.halted else moves):
            _move(game, teller, False)
        copy(teller.story.last, rows[number * size :], size)
        copy(teller.story.options, options[number * kept :], kept)
    if moves:
        adopt(game, teller, teller.spare, teller.story, teller.first, teller.steps)
    teller.dice.drawn = drawn
    return count


def _moves(teller: Teller, effort: int) -> int:
    """Settled beforehand: to stop at an effort would favour the stories that are slow to leave."""
    if teller.story.cost or teller.inputs == teller.first:
        return 0
    return min(max(int(effort / (1 + teller.move_effort)), _FEWEST_MOVES), _MOST_MOVES)


def _move(game: NativeGame, teller: Teller, learns: bool) -> None:
    """Each sort is as likely to be undone as done, but for the chances of what it draws."""
    story, trial, dice, marks = teller.story, teller.trial, teller.dice, teller.marks
    first, end = horizon(teller, teller.inputs), teller.inputs
    begin_trial(teller)
    for at in range(teller.first, end):
        marks[at] = _KEPT
    sort, count, one = roll(dice, 6), 1, some_input(teller, first, end)
    while count < _MOST_AT_ONCE and roll(dice, 3) == 0:
        count += 1
    start, last, odds = one, one, 1.0
    if sort == 0:
        option = drawn_option(game, story.rows[one * game.width :], dice)
        if option == story.options[one]:
            return
        rename(teller, one, value_at(teller, story, one), option + step_of(teller, one)[LOW])
        odds = story.chances[teller.evidence.hidden[one]]
        odds /= chance_of(game, story.rows[one * game.width :], option)
        marks[one], last = _FIXED, end - 1
    elif sort == 1:
        last = min(one + count * count, end) - 1
        for at in range(one, last + 1):
            marks[at] = _DRAWN
    for made in range(count * (sort > 1)):
        here = some_input(teller, first, end) if made else one
        there = some_input(teller, first, end) if sort > 2 else here
        start, last = min(start, min(here, there)), max(last, max(here, there))
        marks[here] = marks[there] = _DRAWN if sort == 2 else _FIXED
        value, other = value_at(teller, trial, here), value_at(teller, trial, there)
        if sort == 3:
            trial.options[here] += other - value
            trial.options[there] += value - other
        elif sort > 3 and _are_of_a_kind(teller, here, there):
            rename(teller, min(here, there), value, other)
    if 0 < sort < 3:
        reach = _try(game, teller, start, last, odds, True)
    else:
        while start < end and trial.options[start] == story.options[start]:
            start += 1
        last = end - 1
        while last > start and trial.options[last] == story.options[last]:
            last -= 1
        reach = _try(game, teller, start, last, odds, False) if start < end else 0
    matters = reach == teller.steps and not are_alike(game, trial.last, story.last)
    if reach:
        adopt(game, teller, trial, story, start, reach)
    for at in range(first, end * learns):
        if marks[at] != _KEPT:
            heat = teller.heat[at]
            teller.heat[at] = min(2 * heat + _WARMING, 1.0) if matters else heat * _COOLING


def _are_of_a_kind(teller: Teller, here: int, there: int) -> bool:
    return int(step_of(teller, here)[KIND]) == int(step_of(teller, there)[KIND])


def _try(
    game: NativeGame, teller: Teller, start: int, last: int, odds: float, may_redraw: bool
) -> int:
    """Tells the trial, which differs from one hidden input to another. Gives 0 if it is refused,
    and else the step from which on it is the same as the story."""
    evidence, story, trial = teller.evidence, teller.story, teller.trial
    row, at, reach = trial.last, start, teller.steps
    copy_row(game, story.rows[start * game.width :], row)
    trial.cost = 0
    for number in range(evidence.hidden[start], teller.steps):
        step = evidence.steps[number * COLUMNS :]
        option, is_drawn = step[OPTION], False
        if option == UNSEEN:
            old = story.rows[at * game.width :]
            if at > last and are_alike(game, row, old):
                reach = number
                break
            option, is_drawn = trial.options[at], teller.marks[at] == _DRAWN
            if is_drawn:
                option = drawn_option(game, row, teller.dice)
            elif teller.marks[at] == _KEPT and chance_of(game, row, option) == 0:
                # Only if the way back would have to replace it too.
                option, is_drawn = drawn_option(game, row, teller.dice), True
                is_forced = chance_of(game, row, option) == 1 and story.chances[number] == 1
                if not (is_forced or (may_redraw and chance_of(game, old, option) == 0)):
                    return 0
            if at == last and may_redraw and start == last and option == story.options[at]:
                return 0
            copy_row(game, row, trial.rows[at * game.width :])
            trial.options[at], at = option, at + 1
        trial.chances[number] = chance_at(evidence, step, row, option)
        if trial.chances[number] == 0 or take(evidence, step, row, option) >= 0:
            return 0
        if not is_drawn:
            odds *= trial.chances[number] / story.chances[number]
    return reach if share(teller.dice) < odds else 0
