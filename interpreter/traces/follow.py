"""Leads a play along the lines of a trace or an example, and verifies the effects in them."""

from collections.abc import Callable
from typing import NamedTuple

from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.model import values
from ruleplay.runtime import history
from ruleplay.runtime.effects import Effect, effects_of
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.notation import ITSELF
from ruleplay.runtime.play import GameFault, Play
from ruleplay.syntax import tree as syntax
from ruleplay.traces import mismatches, simultaneous
from ruleplay.traces.effect_lines import Fitting
from ruleplay.traces.lines import EffectLine, InputLine, head_of, value_of


class _Told(NamedTuple):
    """Something that a line may tell: an effect, or without one the beginning of a turn."""

    moment: Moment
    number: int
    effect: Effect | None


class Follower:
    """Each line either moves the play on, is verified, or raises the error that says why not."""

    def __init__(self, play: Play, steps: syntax.Nodes) -> None:
        self.play = play
        self.steps = list(steps)
        """Inputs that are made at one moment are put in the game's order as they are reached."""
        self.at = 0
        """The index of the line being followed."""
        self.turns = 0
        """The last turn that a line was about."""
        self.last_told: Moment | None = None
        """The last moment that a line was about."""
        self._lines: dict[tuple[int, int], syntax.Node] = {}
        self._told: list[_Told] = []
        """The effects and turns since the last input line."""
        self._passed = 0
        """How many of them a line has claimed or gone past."""
        self._seen: Moment | None = None
        self._before_input: Moment | None = None

    def line_of(self, moment: Moment, effect: int = ITSELF) -> syntax.Node | None:
        """The line that told a moment of the play or one of its effects, if any did."""
        return self._lines.get((id(moment), effect))

    def note_line(self, moment: Moment, line: syntax.Node, effect: int = ITSELF) -> None:
        """Notes that a line tells a moment, or one of its effects."""
        self._lines[id(moment), effect] = line
        self.last_told, self.turns = moment, moment.position.turns

    def follow_all(self) -> None:
        """Every line, and then whatever needs no input."""
        while self.at < len(self.steps):
            self.follow(self.steps[self.at])
            self.at += 1
        self.skip_to(None)

    def follow(self, line: syntax.Node) -> None:
        """One line."""
        if isinstance(line, InputLine):
            self._input(line)
        elif isinstance(line, syntax.Given):
            self.skip_to(line)
            if not self.play.held:
                raise (
                    self._not_here(line)
                    if self.play.holding
                    else error("misplaced.given", line.span)
                )
            self.play.give(line)
            self.note_line(self.play.last, line)
        elif isinstance(line, syntax.TurnHeading):
            self._turn(line)
        elif isinstance(line, EffectLine):
            self._effect(line)

    def omitted(self) -> int | None:
        """The answer to the waiting input, if a reader may leave its line out."""
        legal = self.play.legal
        return legal[0] if len(legal) == 1 else None

    def matches(self, line: syntax.Node | None) -> bool:
        """Whether the game is waiting for this line, whatever value it gives."""
        if isinstance(line, syntax.Given):
            return self.play.held
        return isinstance(line, InputLine) and head_of(line) == self.play.head

    def skip_one(self, upcoming: syntax.Node | None) -> bool:
        """Goes past one thing that needs no line, unless the upcoming line is for it."""
        if self.matches(upcoming):
            return False
        if self.play.held:
            self.play.release()
            return True
        option = self.omitted()
        if option is not None:
            self.play.answer(option)
        return option is not None

    def skip_to(self, upcoming: syntax.Node | None) -> None:
        """Goes past everything that needs no line."""
        while self.skip_one(upcoming):
            pass

    def upcoming(self) -> syntax.Node | None:
        """The next line that moves the game on."""
        for index in range(self.at + 1, len(self.steps)):
            line = self.steps[index]
            if isinstance(line, InputLine | syntax.Given | syntax.TurnHeading | syntax.Refuse):
                return line.line if isinstance(line, syntax.Refuse) else line
        return None

    def reach(self, line: InputLine) -> None:
        """Brings the game to where it waits for this line."""
        self.skip_to(line)
        if not self.matches(line):
            raise self._not_here(line)

    def take(self, line: syntax.Node, option: int) -> None:
        """Answers the game, on account of a line."""
        self._told, self._passed = [], 0
        self._before_input = self._seen = self.play.last
        self.play.answer(option)
        self.note_line(history.since(self._seen, self.play.last)[0], line)

    def option_of(self, line: InputLine) -> int:
        """The machine's number for what a line answers, or else the refusal."""
        value, span = value_of(line)
        return self.play.legal_option(value, span, span.text)

    def skip_namesakes(self, line: InputLine) -> None:
        """A forced decision may be left out before another of its name. That shows where the line
        does not fit the forced one, but fits the next real choice of the same turn."""
        probe, value = self.play.copy(), value_of(line)[0]
        try:
            while probe.site and probe.turns == self.play.turns:
                if probe.head == head_of(line) and probe.site.option(value) in probe.legal:
                    if len(probe.legal) > 1:
                        self.play.last = probe.last
                    return
                if len(probe.legal) > 1:
                    return
                probe.answer(probe.legal[0])
        except GameFault:
            return

    def _input(self, line: InputLine) -> None:
        self.skip_to(line)
        if not self.matches(line):
            line = self._in_game_order(line)
        if len(self.play.legal) == 1:
            self.skip_namesakes(line)
        self.take(line, self.option_of(line))

    def _in_game_order(self, line: InputLine) -> InputLine:
        """Sorts the lines from here on, if that makes them fit. Gives the new first one."""
        window = slice(self.at, self.at + simultaneous.MOST_TOGETHER)
        order = simultaneous.in_game_order(self.play, self.steps[window])
        if not order:
            raise self._not_here(line)
        self.steps[window] = order + [other for other in self.steps[window] if other not in order]
        assert isinstance(order[0], InputLine)
        return order[0]

    def _not_here(self, line: syntax.Node) -> RuleplayError:
        recent = history.since(self._before_input, self.play.last)
        return mismatches.out_of_place(self.play, line, recent)

    def _catch_up(self) -> None:
        """Adds what has happened since the last look."""
        for moment in history.since(self._seen, self.play.last):
            if moment.kind is MomentKind.TURN:
                self._told.append(_Told(moment, ITSELF, None))
            effects = effects_of(self.play.game.compiled, moment)
            self._told += (_Told(moment, *numbered) for numbered in enumerate(effects))
        self._seen = self.play.last

    def _claim(self, fits: Callable[[_Told], bool], stop_at: Callable[[], bool]) -> _Told | None:
        """The first thing from here on that fits. `stop_at` tries to go past an omitted input."""
        index = self._passed
        while True:
            self._catch_up()
            while index < len(self._told):
                index += 1
                if fits(self._told[index - 1]):
                    self._passed = index
                    return self._told[index - 1]
            if stop_at():
                return None

    def _turn(self, line: syntax.TurnHeading) -> None:
        play, number = self.play, line.number.value
        found = self._claim(
            lambda told: not told.effect and told.moment.position.turns >= number,
            lambda: play.turns >= number or not self.skip_one(None),
        )
        if not found and play.turns < number:
            begun = any(not told.effect for told in self._told[self._passed :])
            if not begun or not play.site:
                raise self._not_here(line)
        turn, seat = play.turns, play.active
        if found:
            turn, seat = found.moment.position.turns, found.moment.subject
        named = line.player is None or line.player.text == play.game.players[seat]
        if not found or turn != number or not named:
            raise mismatches.wrong_turn(play, line, turn, seat)
        self.note_line(found.moment, line)

    def _effect(self, line: EffectLine) -> None:
        fits = Fitting(line, self.play.game.compiled)
        found = self._claim(
            lambda told: bool(told.effect and fits(told.effect)),
            lambda: self._sums_up_turn(line) or not self.skip_one(self.upcoming()),
        )
        if found:
            self.note_line(found.moment, line, found.number)
        elif not self._sums_up_turn(line):
            passed, coming = (
                [told.effect for told in part if told.effect]
                for part in (self._told[: self._passed], self._told[self._passed :])
            )
            raise mismatches.wrong_effect(self.play, line, passed, coming)

    def _sums_up_turn(self, line: EffectLine) -> bool:
        """Whether a line tells, after a later input, what its turn has made of a value so far."""
        earlier = history.backwards(self._before_input) if self._before_input else ()
        start = next((moment for moment in earlier if moment.kind is MomentKind.TURN), None)
        if not start or not isinstance(line, syntax.ChangeLine):
            return False
        game, path = self.play.game, values.path_text(line.place)
        changes = [
            (moment, number, effect)
            for moment in history.since(start.previous, self.play.last)
            if moment.position.turns == start.position.turns == self.turns
            for number, effect in enumerate(effects_of(game.compiled, moment))
            if effect.path(quoted=False) == path
        ]
        if not changes or any(self.line_of(moment, number) for moment, number, _ in changes):
            return False
        fits = Fitting(line, game.compiled)
        *_, is_latest = (fits(effect) for *_, effect in changes)
        return is_latest and all(told.moment is not changes[0][0] for told in self._told)
