"""What one move tells a seat. Two games look alike to a seat if all their sights are equal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleplay.machine.executor import Position
from ruleplay.model import values
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import SiteKind
from ruleplay.runtime import notation
from ruleplay.runtime.history import UNSEEN, Moment, MomentKind
from ruleplay.runtime.observation import observe
from ruleplay.runtime.play import Play


class Choice(NamedTuple):
    """A decision as the seat that makes it sees it."""

    site: int
    options: tuple[int, ...]


class Sight(NamedTuple):
    """In the words of a trace, since the number of a note would tell which statement has run."""

    line: str
    """That of the input."""
    is_hidden: bool
    effects: tuple[str, ...]
    turns: tuple[int, ...]
    """The seats whose turns begin."""
    choice: Choice | None
    """The seat's own decision, if that is what the game waits for next."""


class Sights:
    """Numbers the sights of one game."""

    def __init__(self, game: Compiled) -> None:
        self.game = game
        self.all: list[Sight] = []
        self._numbers: dict[Sight, int] = {}
        self._known: dict[object, int] = {}

    def number(self, moments: Sequence[Moment], seat: int, choice: Choice | None) -> int:
        """For an input and the turns that begin after it, or for all that comes before a start."""
        seen = [observe(self.game, moment, seat) for moment in moments]
        key = choice, *[(m.kind, id(m.site), m.subject, m.option, m.given, *m.told) for m in seen]
        if key in self._known and not any(moment.glimpses for moment in seen):
            return self._known[key]
        first = seen[0]
        effects = [line for moment in seen for line in self._lines(moment, moment is first)]
        turns = tuple(moment.subject for moment in seen if moment.kind is MomentKind.TURN)
        line = notation.heading(self.game, first) if first.site else ""
        sight = Sight(line, first.option == UNSEEN, tuple(effects), turns, choice)
        if sight not in self._numbers:
            self._numbers[sight] = len(self.all)
            self.all.append(sight)
        if not any(moment.glimpses for moment in seen):
            self._known[key] = self._numbers[sight]
        return self._numbers[sight]

    def _lines(self, seen: Moment, is_first: bool) -> Iterator[str]:
        for number, line in lines_seen(self.game, seen):
            if number != notation.ITSELF or not (is_first or seen.kind is MomentKind.TURN):
                yield line


def lines_seen(game: Compiled, seen: Moment) -> Iterator[tuple[int, str]]:
    """`notation.lines` of an observed moment, and what a change of teams has brought into sight."""
    yield from notation.lines(game, seen)
    for number, ((attribute, owner), words, *_) in enumerate(seen.glimpses):
        if words:
            yield number, f"{attribute.path(owner)}: {values.show(attribute.type, words)}"


def choice_of(play: Play, most: int) -> Choice | None:
    """The decision that a play waits for. Of a wide one, more than `most` ways are not tried."""
    site = play.site
    if site is None or site.kind is not SiteKind.DECISION:
        return None
    number = play.game.executor.stop(play.position.state).data[0]
    return Choice(number, tuple(_wide_options(play, most) if site.wide else play.legal))


class TooManyOptions(Exception):
    """A wide decision can be made in more ways than may be tried."""


def _wide_options(play: Play, most: int) -> list[int]:
    """Makes the decision again and again, each time with another beginning of its steps."""
    found, beginnings = set(), [list[int]()]
    steps, made = list[int](), 0

    def choose(position: Position) -> int:
        nonlocal made
        if made == len(steps):
            first, *others = play.game.executor.options(position.state)[0]
            beginnings.extend([*steps, other] for other in others)
            steps.append(first)
        made += 1
        return steps[made - 1]

    while beginnings:
        steps, made, most = beginnings.pop(), 0, most - 1
        found.add(play.option_by(choose))
        if len(beginnings) > most:
            raise TooManyOptions
    return sorted(found)
