"""Which options of a hidden input seem to be wrong whatever the others are, as a ship is on a
field where a shot has missed. Repairs rarely try them, and so can change several inputs at once.

When one input changes, some steps go wrong because its old option is gone, and these do so with
one new option after another. Any other step that goes wrong blames the new option.
"""

from ruleplay.analysis.bots.guesses.evidence import Dice, drawn_option, roll
from ruleplay.analysis.bots.native_game import NativeGame
from ruleplay.machine.native.kernels import Ints, Record, mixed

VERDICTS = 1 << 16
CLEARED = -1
_STREAK, _LANES, _LANE_BITS, _NEEDY = 3, 31, 2, -1
_PARDONS, _MOST_DRAWS = 128, 100
"""One in so many that are blamed is tried anyway."""


class Hunches(Record):
    """They steer repairs only, and have no part in how likely a story is."""

    verdicts: Ints
    """A hash table by input and option: 0, `CLEARED`, or the step that blames it, from 1."""
    streaks: Ints
    """By step, a lane for each input, with how often in a row it went wrong; or `_NEEDY`."""
    grudges: Ints
    """By step, what it costs besides to get it wrong, in the repair that is under way."""


def entry(at: int, option: int) -> int:
    """In `verdicts`."""
    return mixed(at << 32, option) & VERDICTS - 1


def blames(hunches: Hunches, at: int, step: int, is_wrong: bool) -> bool:
    """Notes how a step went after an input was changed. Tells whether that blames its option."""
    lanes, shift = int(hunches.streaks[step]), at % _LANES * _LANE_BITS
    if lanes == _NEEDY:
        return False
    streak = lanes >> shift & _STREAK
    lanes += (1 if is_wrong else -streak) << shift
    hunches.streaks[step] = _NEEDY if is_wrong and streak + 1 == _STREAK else lanes
    return is_wrong and streak == 0


def promising_option(game: NativeGame, hunches: Hunches, dice: Dice, at: int, row: Ints) -> int:
    """For the row before a hidden input."""
    for _ in range(_MOST_DRAWS):
        option = drawn_option(game, row, dice)
        game.effort += 50
        step = hunches.verdicts[entry(at, option)] - 1
        if step < 0 or hunches.streaks[step] == _NEEDY or roll(dice, _PARDONS) == 0:
            break
    return option
