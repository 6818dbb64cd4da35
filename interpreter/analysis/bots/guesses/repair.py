"""Makes a story fit again when something has contradicted it.

A contradiction mostly names its own cure: the value that came to light belongs where the story has
another. So changes are aimed, and a story gets credit for a step that is partly right. Where no
change helps, the search goes uphill, since one value may have to make room for another.
"""

from ruleplay.analysis.bots.guesses.evidence import (
    ALSO_NAMED,
    COLUMNS,
    FIRST,
    LENGTH,
    LOW,
    NAMED,
    OPTION,
    chance_at,
    chance_of,
    copy_row,
    drawn_option,
    option_range,
    roll,
    share,
    take,
)
from ruleplay.analysis.bots.guesses.hunches import CLEARED, blames, entry, promising_option
from ruleplay.analysis.bots.guesses.story import (
    Story,
    Teller,
    adopt,
    begin_trial,
    heat_of,
    horizon,
    rename,
    some_input,
    step_of,
    value_at,
)
from ruleplay.analysis.bots.guesses.witness import WORD_MASK
from ruleplay.analysis.bots.native_game import NativeGame, option_count
from ruleplay.machine.instructions import WORD_BITS
from ruleplay.machine.native import rows
from ruleplay.machine.native.kernels import Ints, count_bits, lowest_bit
from ruleplay.runtime.history import UNSEEN

_WRONG_STEP, _WRONG_WORD, _MOST_IN_A_STEP = 1 << 12, 8, 1 << 11
_ANY_COST = 1 << 60
_COOLING = 0.1
_FEW_INPUTS = 16
_PATIENCE = 60
"""Attempts without a gain."""


def extend(game: NativeGame, teller: Teller, effort: int) -> None:
    """Takes in the next step, and spends up to an effort on making all fit."""
    story, number = teller.story, teller.steps
    step, at = teller.evidence.steps[number * COLUMNS :], teller.inputs
    teller.steps += 1
    if step[OPTION] == UNSEEN:
        story.options[at], teller.heat[at] = UNSEEN, 1.0
        teller.inputs += 1
    if story.cost == 0:
        _tell(game, teller, story, number, at, UNSEEN, _ANY_COST, False)
    elif teller.inputs > teller.first:
        copy_row(game, story.rows[teller.first * game.width :], story.last)
        number = min(teller.evidence.hidden[teller.first], story.fault + 1)
        if number <= story.fault:
            _tell(game, teller, story, number, teller.first, UNSEEN, _ANY_COST, False)
    limit, suspects = game.effort + effort, _suspects(teller) - teller.first if story.cost else 0
    if 0 < suspects <= _FEW_INPUTS:
        _search_among_few(game, teller, limit - effort // 4)
    if suspects:
        _search(game, teller, limit)


def _search(game: NativeGame, teller: Teller, limit: int) -> None:
    """Goes downhill, and where it is stuck makes one change whatever that costs."""
    story, best, dice = teller.story, teller.spare, teller.dice
    best.cost, patience = _ANY_COST, 40 + roll(dice, 200)
    while story.cost and game.effort < limit and not game.halted:
        cost, patience = story.cost, patience - 1
        if patience >= 0:
            _attempt(game, teller, cost)
        else:
            if cost <= best.cost:
                adopt(game, teller, story, best, teller.first, teller.steps)
            elif roll(dice, 2):
                adopt(game, teller, best, story, teller.first, teller.steps)
            slack = _ANY_COST if roll(dice, 4) == 0 else _WRONG_STEP * (1 + roll(dice, 4))
            tries = 0
            while tries < 20 and story.cost and not _attempt(game, teller, story.cost + slack):
                tries += 1
        if story.cost != cost or patience < 0:
            patience = max(patience, 16 << roll(dice, 6))
    if story.cost > best.cost:
        adopt(game, teller, best, story, teller.first, teller.steps)


def _search_among_few(game: NativeGame, teller: Teller, limit: int) -> None:
    """Goes downhill. Where it is stuck, its fault is made to cost more, until another is less."""
    story, grudges = teller.story, teller.hunches.grudges
    patience, draws = _PATIENCE, 1
    while story.cost and game.effort < limit and not game.halted:
        cost = story.cost
        if roll(teller.dice, 8) < draws:
            _draw_anew(game, teller, cost)
        else:
            _attempt(game, teller, cost)
        patience = _PATIENCE if story.cost < cost else patience - 1
        if patience == 0 and story.is_blocked:
            break
        if patience == 0:
            patience, draws = _PATIENCE, 7
            grudges[story.fault] += _WRONG_STEP
            story.cost += _WRONG_STEP
    for step in range(teller.steps * (draws > 1)):
        grudges[step] = 0


def _suspects(teller: Teller) -> int:
    """The end of the hidden inputs up to the story's fault."""
    end = teller.inputs
    while end > teller.first and teller.evidence.hidden[end - 1] > teller.story.fault:
        end -= 1
    return end


def _attempt(game: NativeGame, teller: Teller, most: int) -> bool:
    """Tries to put one value in the place of another, and keeps that unless it costs more."""
    story, trial, dice, end = teller.story, teller.trial, teller.dice, _suspects(teller)
    first, wanted, unwanted = horizon(teller, end), story.wanted, story.unwanted
    if story.is_blocked:
        step = teller.evidence.steps[story.fault * COLUMNS :]
        wanted = step[NAMED + roll(dice, 1 + ALSO_NAMED - NAMED)]
        unwanted = drawn_option(game, story.last, dice) + step[LOW]
        if story.last[rows.STOP] != rows.DECIDE:
            wanted, unwanted = unwanted, wanted
    here = _holder(teller, unwanted, first, end) if roll(dice, 4) else -1
    if here < 0:
        here = some_input(teller, first, end)
    old, low, row = value_at(teller, story, here), step_of(teller, here)[LOW], here * game.width
    is_aimed = wanted != UNSEEN and roll(dice, 3) > 0
    if not is_aimed:
        wanted = value_at(teller, story, some_input(teller, first, end))
        if roll(dice, 2):
            wanted = _any_option(game, teller, story.rows[row:]) + low
    game.effort += 100
    if wanted == old:
        return False
    begin_trial(teller)
    there, way = _holder(teller, wanted, first, end), roll(dice, 3)
    start = here if there < 0 else min(here, there)
    if way == 0 and chance_of(game, story.rows[row:], wanted - low) > 0:
        trial.options[here], start, there = wanted - low, here, -1
    elif way == 1 and there >= 0:
        trial.options[here] += wanted - old
        trial.options[there] += old - wanted
    else:
        if roll(dice, 2):
            earlier = _holder(teller, wanted if roll(dice, 2) else old, first, start)
            start = earlier if earlier >= 0 else start
        rename(teller, start, old, wanted)
    if chance_of(game, story.rows[start * game.width :], trial.options[start]) == 0:
        return False
    copy_row(game, story.rows[start * game.width :], trial.last)
    _tell(game, teller, trial, teller.evidence.hidden[start], start, old, most, False)
    if trial.cost > most:
        return False
    came_to_light = story.last[rows.STOP] == rows.DECIDE or not story.is_blocked
    if is_aimed and came_to_light and trial.cost < story.cost:
        if there >= 0:
            teller.heat[there] = max(teller.heat[there], teller.heat[here])
        teller.heat[here] *= _COOLING
    adopt(game, teller, trial, story, start, teller.steps)
    return True


def _draw_anew(game: NativeGame, teller: Teller, most: int) -> None:
    """The same with promising options for a few inputs."""
    story, trial, dice, end = teller.story, teller.trial, teller.dice, _suspects(teller)
    first, start, count = horizon(teller, end), end, 1 + roll(dice, 1 + roll(dice, 3))
    begin_trial(teller)
    for _ in range(count):
        at = some_input(teller, first, end)
        trial.options[at], start = UNSEEN, min(start, at)
    copy_row(game, story.rows[start * game.width :], trial.last)
    option = trial.options[start] = promising_option(game, teller.hunches, dice, start, trial.last)
    if count == 1 and option == story.options[start]:
        return
    is_known = teller.hunches.verdicts[entry(start, option)] == CLEARED and roll(dice, 4) > 0
    learns = count == 1 and not is_known
    _tell(game, teller, trial, teller.evidence.hidden[start], start, UNSEEN, most, learns)
    if trial.cost <= most:
        adopt(game, teller, trial, story, start, teller.steps)


def _any_option(game: NativeGame, teller: Teller, row: Ints) -> int:
    """Even an unlikely one."""
    if row[rows.STOP] == rows.WEIGHTED and roll(teller.dice, 2):
        return roll(teller.dice, option_range(game, row))
    return drawn_option(game, row, teller.dice)


def _holder(teller: Teller, value: int, first: int, end: int) -> int:
    """One of a run of hidden inputs that has a value, by heat, or -1."""
    found, total = -1, 0.0
    for at in range(first, end):
        if value_at(teller, teller.story, at) == value:
            total += heat_of(teller, at)
            if share(teller.dice) * total < heat_of(teller, at):
                found = at
    return found


def _tell(
    game: NativeGame,
    teller: Teller,
    story: Story,
    begin: int,
    at: int,
    spare: int,
    most: int,
    learns: bool,
) -> None:
    """Goes on from the `last` row, before a step and a hidden input, until it costs too much.
    A hidden option that has become illegal is replaced, by the value `spare` if that will do.
    If it `learns`, it goes on until there is a verdict on the first option."""
    evidence, row = teller.evidence, story.last
    story.cost, story.is_blocked, changed = 0, False, at
    for number in range(begin, teller.steps):
        step = evidence.steps[number * COLUMNS :]
        option = step[OPTION]
        if option == UNSEEN:
            option = story.options[at]
            if spare != UNSEEN and chance_of(game, row, option) == 0:
                option = spare - step[LOW]
            if chance_of(game, row, option) == 0:
                option = promising_option(game, teller.hunches, teller.dice, at, row)
                learns = False
            copy_row(game, row, story.rows[at * game.width :])
            story.options[at], at = option, at + 1
        story.chances[number] = chance_at(evidence, step, row, option)
        if story.chances[number] == 0:
            if story.cost == 0:
                story.fault, story.is_blocked = number, True
            # A rule that prefers other options lets go when the last of them is gone.
            rivals = option_count(game, row) if row[rows.STOP] == rows.DECIDE else 0
            story.cost += _WRONG_STEP * 2 * (teller.steps - number) + min(rivals, _MOST_IN_A_STEP)
            return
        place = take(evidence, step, row, option)
        if place >= 0:
            story.cost += _blame(teller, story, number, place)
        is_news = learns and number != teller.story.fault
        if is_news and blames(teller.hunches, changed, number, place >= 0):
            teller.hunches.verdicts[entry(changed, story.options[changed])] = number + 1
            learns = False
        if story.cost > most and not learns:
            return
    if learns:
        teller.hunches.verdicts[entry(changed, story.options[changed])] = CLEARED


def _blame(teller: Teller, story: Story, number: int, place: int) -> int:
    """The cost of a step whose signs differ from a place on."""
    step, witness = teller.evidence.steps[number * COLUMNS :], teller.evidence.witness
    observed, shown = teller.evidence.words[step[FIRST] + place :], witness.signs[place:]
    wanted, unwanted, distance = UNSEEN, UNSEEN, _WRONG_WORD
    if place < step[LENGTH] and place < witness.length:
        is_alike = observed[0] == shown[0]
        wanted = _value(teller, observed[0], observed[1], shown[1] * is_alike)
        unwanted = _value(teller, shown[0], shown[1], observed[1] * is_alike)
        if is_alike and observed[0] & WORD_MASK:
            distance = min(count_bits(observed[1] ^ shown[1]), _WRONG_WORD)
    if story.cost == 0:
        story.fault, story.wanted, story.unwanted = number, wanted, unwanted
    rest = min(_WRONG_WORD * (step[LENGTH] - place) + distance, _MOST_IN_A_STEP)
    rest += teller.hunches.grudges[number] + _MOST_IN_A_STEP * (number < teller.steps - 1)
    return int(_WRONG_STEP + rest)


def _value(teller: Teller, tag: int, value: int, other: int) -> int:
    """Of a sign. Of a set, some member that another lacks."""
    if tag & WORD_MASK == 0:
        return value
    members = value & ~other
    if members == 0:
        return UNSEEN
    for _ in range(roll(teller.dice, count_bits(members))):
        members &= members - 1
    return ((tag & WORD_MASK) - 1) * WORD_BITS + lowest_bit(members)
