"""A position in mid-game as one player knows it, for the analyses to go on from."""

from typing import TYPE_CHECKING

from ruleplay.analysis.solver.refusals import unsolvable
from ruleplay.diagnostics.record import error
from ruleplay.machine.instructions import State
from ruleplay.runtime.audiences import ONLOOKER
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.play import Play

if TYPE_CHECKING:
    from ruleplay.analysis.bots.belief import Guess

_GAMES_A_CHAIN, _CARE, _CHAINS_KEPT = 512, 4, 16
_MOST_STATES, _MOST_PASTS = 200_000, 20_000


def checked(start: Game | Play, seat: int) -> Play:
    """The play, if it is one and has such a seat."""
    if isinstance(start, Game):
        raise error("bad-request.seat-without-play", None)
    start.check_seat(seat)
    return start


def _standing_in(play: Play, state: State) -> Play:
    """The place in the random stream would tell which secret inputs were forced."""
    position = play.position._replace(state=state, drawn=0, work=0)
    return play.at(play.last._replace(position=position))


def _without_past(play: Play, state: State) -> Play:
    return _standing_in(play.at(Moment(None, MomentKind.SETUP, play.position, [])), state)


class Viewpoint:
    """A guess at the secrets for each simulated game, which depends on the play's seed and the
    game's index."""

    def __init__(self, play: Play, seat: int) -> None:
        self._play, self.seat = play, seat
        self._guesses: dict[int, list[Guess]] = {}

    def __reduce__(self) -> tuple[type, tuple[Play, int]]:
        return Viewpoint, (self._play, self.seat)

    def start(self, index: int, whole: bool = True) -> Play:
        """Unless it is `whole`, it has no past, and it is made far sooner."""
        guess = self._guess(index)
        if whole:
            return _standing_in(guess.played(), guess.state)
        return _without_past(self._play, guess.state)

    def _guess(self, index: int) -> "Guess":
        from ruleplay.analysis.bots.belief import Belief, Pasts

        chain, place = divmod(index, _GAMES_A_CHAIN)
        if not (found := self._guesses.get(chain)):
            play = self._play.copy()
            play.index = ~chain
            belief = Belief(play.game, self.seat, pasts=Pasts.ONE)
            if not (found := belief.guesses(play, _GAMES_A_CHAIN, _CARE)):
                raise error("bad-request.no-guess", None, name=play.game.players[self.seat])
            self._guesses = dict([*self._guesses.items(), (chain, found)][-_CHAINS_KEPT:])
        return found[place % len(found)]


def possible_positions(play: Play, seat: int) -> list[tuple[Play, float]]:
    """Each state that a seat cannot tell from the play's, with its probability."""
    return [(_without_past(play, g.state), weight) for g, weight in _exactly(play, seat, False)]


def possible_games(play: Play) -> list[tuple[Play, float]]:
    """Each game that somebody who sees no secret cannot tell from the play, likewise."""
    return [(guess.played(), weight) for guess, weight in _exactly(play, ONLOOKER, True)]


def _exactly(play: Play, seat: int, apart: bool) -> "list[tuple[Guess, float]]":
    from ruleplay.analysis.bots.belief import Belief, Pasts

    most, pasts = (_MOST_PASTS, Pasts.ALL) if apart else (_MOST_STATES, Pasts.NONE)
    if (found := Belief(play.game, seat, most, pasts).exactly(play)) is None:
        raise unsolvable("guesses")
    return found
