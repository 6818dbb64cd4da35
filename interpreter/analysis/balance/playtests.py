"""Games that people have played: their pace, and how they went."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.model.inputs import SiteKind
from ruleplay.model.measures import Pace
from ruleplay.runtime import history, notation
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import Moment
from ruleplay.runtime.play import Play
from ruleplay.runtime.result import Result
from ruleplay.runtime.transcript import Comments
from ruleplay.traces.playtest_notes import Remark, Stamp, seconds_in
from ruleplay.traces.read import Script
from ruleplay.traces.rejudge.other_rules import Changes, was_forced
from ruleplay.traces.replay import replay_script, sharing_games

LONGEST_THOUGHT = 300
"""Seconds. Whoever took longer over one input has had a break."""
_HUMAN = "human"


class Said(NamedTuple):
    """A playtester's remark, with the line of the move that it is pinned to, if it is."""

    turn: int | None
    move: str
    player: str | None
    text: str


class RealGame(NamedTuple):
    """One trace."""

    file: str
    players: tuple[str, ...]
    people: int
    is_by_people: bool
    """Whether people alone played it, from its beginning to its end."""
    is_alike: bool
    """Whether it had the rules, options and number of players that the bots have."""
    turns: int
    result: Result | None
    minutes: float | None
    """Without breaks. None unless it was timed, and is by people."""
    remarks: tuple[Said, ...]

    @property
    def is_comparable(self) -> bool:
        """Whether it can stand beside the bots' games."""
        return self.is_alike and self.is_by_people


class Playtests(NamedTuple):
    """Of one game, under any of its rules."""

    games: tuple[RealGame, ...]
    pace: Pace | None
    """Of the games that several people, or one without bots, have finished, if any was timed."""
    timed: int
    """The inputs on which it rests."""
    left_out: tuple[tuple[str, Text], ...]
    """Files that cannot be read or followed, each with the cause."""


class _Clock:
    """Counts decisions and rolls as `watching.py` does, so that the pace fits its counts."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = dict.fromkeys(Pace._fields, 0)
        self.counts, self.timed = Counter[str](), 0

    def take_in(self, play: Play, people: list[int], comments: Comments) -> float | None:
        """Gives the game's seconds, if any of it was timed."""
        moments = history.moments(play.last)
        times = [seconds_in(comments.at(moment)[1]) for moment in moments]
        if all(seconds is None for seconds in times):
            return None
        throw, total = None, 0.0
        for moment, seconds in zip(moments, times, strict=True):
            if not (site := moment.site) or not moment.previous:
                continue
            before, unit = play.at(moment.previous), _UNITS[site.kind]
            earlier, throw = throw, (site.kind, site.span[:2], before.turns)
            if seconds is not None and seconds > LONGEST_THOUGHT:
                continue
            if site.kind is SiteKind.DECISION:
                self.counts[unit] += seconds is not None and not was_forced(moment)
            elif site.kind is SiteKind.ROLL and throw != earlier:
                # Dice that roll by themselves take no time, but those of bots say nothing.
                self.counts[unit] += seconds is not None or before.active in people
            if seconds is not None:
                self.seconds[unit] += seconds
                self.timed, total = self.timed + 1, total + seconds
        self.counts["turn"] += play.turns
        return total

    def pace(self) -> Pace | None:
        if not self.timed:
            return None
        units = (+self.counts).items()
        return Pace(**{unit: round(self.seconds[unit] / count, 2) for unit, count in units})


_UNITS = {SiteKind.DECISION: "decision", SiteKind.ROLL: "roll", SiteKind.DEAL: "turn"}
"""A pace has no time for dealing by hand, so that is spread over the turns."""


def playtests_of(game: Game, traces: Mapping[str, Callable[[], Script]]) -> Playtests:
    """From what reads each trace, by its name. Other games, those of bots alone, and unfinished
    ones without a remark are passed over."""
    clock, make, games = _Clock(), sharing_games(), []
    left_out: list[tuple[str, Text]] = []
    for name, read in traces.items():
        try:
            found = replay_script(read(), Changes(), make)
        except RuleplayError as problem:
            left_out.append((name, problem.diagnostics[0].message))
            continue
        play, seats = found.play, range(len(found.play.game.players))
        people = [seat for seat in seats if not play.bots or play.bots[seat] == _HUMAN]
        if not people or not _names(play.game) & _names(game):
            continue
        if found.stop:
            cause = found.stop.diagnostic.message
            left_out.append((name, Phrase("playtests/stops", line=found.stop.line, cause=cause)))
            continue
        comments = found.comments()
        if not (remarks := (*_remarks(play, comments),)) and not play.result:
            continue
        is_whole = play.result is not None and not _is_taken_over(play, comments)
        is_by_people = is_whole and len(people) == len(seats)
        # An author who tries a rule against bots clicks faster than anybody plays.
        gives_pace = is_by_people or (is_whole and len(people) > 1)
        seconds = clock.take_in(play, people, comments) if gives_pace else None
        minutes = seconds / 60 if seconds is not None and is_by_people else None
        is_alike = play.game.compiled.program == game.compiled.program
        facts = len(people), is_by_people, is_alike, play.turns, play.result, minutes, remarks
        games.append(RealGame(name, tuple(play.game.players), *facts))
    return Playtests(tuple(games), clock.pace(), clock.timed, tuple(left_out))


def _is_taken_over(play: Play, comments: Comments) -> bool:
    """The studio times every decision that a person makes in it."""
    return any(map(Stamp.of, comments.top)) and any(
        seconds_in(comments.at(one)[1]) is None
        for one in history.moments(play.last)
        if one.site and one.site.kind is SiteKind.DECISION and not was_forced(one)
    )


def _names(game: Game) -> set[str]:
    """A draft may change its title or its file's name, and still be the same game."""
    base = game.stack[0]
    return {Path(base.source.name).name, *([base.heading.title.text] if base.heading else [])}


def _remarks(play: Play, comments: Comments) -> Iterator[Said]:
    game, players = play.game.compiled, play.game.players
    places: list[tuple[Moment | None, list[str]]] = [(None, comments.top)]
    places += [(moment, comments.at(moment)[0]) for moment in history.moments(play.last)]
    for moment, lines in [*places, (None, comments.bottom)]:
        for remark in filter(None, (Remark.of(line, players) for line in lines)):
            move = " ".join(notation.heading(game, moment).split()) if moment else ""
            turn = moment.previous.position.turns if moment and moment.previous else None
            yield Said(
                turn, move, None if remark.seat is None else players[remark.seat], remark.text
            )
