"""Games by their index: the same ones whoever plays them, and wherever."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

import attrs

from ruleplay.analysis import native_cache
from ruleplay.analysis.bots.bot import Bot, play_on, restarted
from ruleplay.analysis.bots.names import BotKind, parse_bot, seat_names
from ruleplay.analysis.viewpoints import Viewpoint, checked
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.playouts import PythonPlayouts, Recorder
from ruleplay.machine.results import Played, places
from ruleplay.runtime.arguments import SEEDS, TURNS, check_engine, whole_number
from ruleplay.runtime.game import Game, check_position, game_of
from ruleplay.runtime.history import since
from ruleplay.runtime.play import GameFault, Play

if TYPE_CHECKING:
    from ruleplay.analysis.bots.arena import Player
    from ruleplay.analysis.bots.learning.experience import Experience


@attrs.frozen
class Match:
    """Game number i is played by the bots `lineups[i % len(lineups)]`."""

    start: Game | Play
    lineups: tuple[tuple[str, ...], ...]
    seed: int
    max_turns: int
    engine: str
    counting: bool = True
    """Whether events and landings are counted."""
    quick: bool = False
    """Whether the games are so few that compiling takes most of the time."""
    rotates: bool = False
    viewpoint: Viewpoint | None = None
    """If each game goes on from a guess at the secrets of `start`."""
    lessons: "dict[str, Experience]" = attrs.field(factory=dict, eq=False, init=False)
    """What its bots have learned in `prepare`. It travels with the match to any worker."""

    @classmethod
    def of(
        cls, start: Game | Play, bots: str | Sequence[str], seed: int, max_turns: int, engine: str
    ) -> "Match":
        """The same bots in every game."""
        check_position(start)
        seed = whole_number("seed", seed, *SEEDS)
        max_turns = whole_number("max_turns", max_turns, *TURNS)
        check_engine(engine)
        if isinstance(start, Play):
            start = restarted(start, seed, 0, max_turns)
        return cls(start, (seat_names(game_of(start), bots),), seed, max_turns, engine)

    def as_known_by(self, seat: int | None) -> "Match":
        """With only what one seat knows of the start. Guesses are made in native code."""
        if seat is None:
            return self
        viewpoint = Viewpoint(checked(self.start, seat), seat)
        return attrs.evolve(self, viewpoint=viewpoint, engine="native")

    def rotated(self) -> "Match":
        """With each game, every bot moves one seat on."""
        bots = self.lineups[0]
        lineups = tuple(bots[-moved:] + bots[:-moved] for moved in range(len(bots)))
        return attrs.evolve(self, lineups=lineups, rotates=True)

    def against_random(self, bot: str) -> "Match":
        """A bot takes the seats in turn, and all other seats play at random."""
        seats = range(len(self.game.players))
        lineups = [[bot if other == seat else "random" for other in seats] for seat in seats]
        checked = tuple(seat_names(self.game, lineup) for lineup in lineups)
        return attrs.evolve(self, lineups=checked, counting=False)

    @property
    def game(self) -> Game:
        """What is played."""
        return game_of(self.start)

    @property
    def native(self) -> bool:
        """Whether whole games run in native code, without the GIL."""
        return self.engine == "native" and all(parse_bot(name).is_quick for name in self._bot_names)

    def limits(self, seat: int | None = None) -> tuple[int, int]:
        """The least and the most that a finished game could give: turns, or a seat's score."""
        begun = self.start.turns if isinstance(self.start, Play) else 0
        if isinstance(self.start, Play) and (result := self.start.result):
            final = begun if seat is None else (result.scores or ())[seat]
            return final, final
        return (begun, self.max_turns) if seat is None else self.game.compiled.score_ranges[seat]

    @property
    def _bot_names(self) -> set[str]:
        return {name for lineup in self.lineups for name in lineup}

    @property
    def _is_random(self) -> bool:
        """Whether plain playouts will do."""
        return self._bot_names == {"random"} and not self.viewpoint

    def prepare(self) -> None:
        """Compiles and solves, so that the workers need not and a refusal comes at once."""
        if self.native and self._is_random:
            native_cache.native_playouts(
                self.game, isinstance(self.start, Play), self.counting, self.quick
            )
        for name in sorted(self._bot_names - {"random"}):
            try:
                first = self._begun(0)
            except GameFault:
                self.fail(0)
            Bot(name).prepare(first)
        if not self._is_random:
            from ruleplay.analysis.bots import quick_bots

            self.lessons.update(quick_bots.lessons_of(self.game, self._bot_names))
            if self.native:
                self.play(range(0))

    def play(self, games: range) -> Played:
        """Stops short before a game that has a run-time error."""
        game, counters = self.game, native_cache.counters(self.game) if self.counting else {}
        position = self.start.position if isinstance(self.start, Play) else None
        if self.native and self._is_random:
            playouts = native_cache.native_playouts(
                game, position is not None, self.counting, self.quick
            )
            return playouts.play(self.seed, games, self.max_turns, position)
        if self._is_random:
            twin = native_cache.once(
                game,
                ("python", self.counting),
                lambda: PythonPlayouts(game.compiled.program, counters),
            )
            return twin.play(self.seed, games, self.max_turns, position)
        from ruleplay.analysis.bots import quick_bots

        quick_bots.pass_on(game, self.lessons)
        if self.native:
            starts = self._starts(games)
            played = quick_bots.play(starts, self.lineups, self.seed, games, self.max_turns)
            return played._replace(counts=played.counts[: places(counters)])
        recorder = Recorder(game.executor, counters)
        with suppress(GameFault):
            if BotKind.BEST in self._bot_names:  # Or a worker would solve from each first move.
                Bot(BotKind.BEST).prepare(self._begun(0))
            for index in games:
                play = self._begun(index)
                before = play.last if isinstance(self.start, Play) else None
                self._play_on(play, index)
                for moment in since(before, play.last):
                    for note in moment.told:
                        recorder.hear(note)
                recorder.finish(play.position)
        return recorder.played()

    def players(self) -> "list[list[Player]]":
        """The calling thread's, by line-up and seat, for a match that is `native`."""
        from ruleplay.analysis.bots import quick_bots

        quick_bots.pass_on(self.game, self.lessons)
        return quick_bots.own_players(self.game, self.lineups)

    def fail(self, index: int) -> NoReturn:
        """Raises the run-time error of a game, as the Python executor explains it."""
        try:
            self._play_on(self._begun(index), index)
        except GameFault as fault:
            found = fault.diagnostics[0]
            where = Phrase("simulate/which-game", index=index, seed=self.seed)
            named = GameFault(attrs.evolve(found, advice=(*found.advice, where)))
            named.play = fault.play
            raise named from None
        raise AssertionError(f"The executors disagree about a run-time error in game {index}.")

    def _begun(self, index: int) -> Play:
        if isinstance(self.start, Game):
            return self.start.start(self.seed, index, self.max_turns)
        start = self.viewpoint.start(index) if self.viewpoint else self.start
        return restarted(start, self.seed, index, self.max_turns)

    def _starts(self, games: range) -> "Sequence[Game | Play]":
        if not (self.viewpoint and games):
            return [self.start]
        return [self.viewpoint.start(index, whole=bool(self.lessons)) for index in games]

    def _play_on(self, play: Play, index: int) -> None:
        play_on(play, [Bot(name) for name in self.lineups[index % len(self.lineups)]])
