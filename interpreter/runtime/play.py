"""One game in progress."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import attrs

from ruleplay.diagnostics.record import RuleplayError, diagnostic, error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine import stream
from ruleplay.machine.executor import Failure, Note, Observer, Position, ignore
from ruleplay.machine.instructions import INPUTS, Op
from ruleplay.model import values
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.values import Data
from ruleplay.runtime import (
    audiences,
    history,
    knowledge,
    notation,
    observation,
    pickling,
    refusals,
    wide_moves,
)
from ruleplay.runtime.abilities import with_card
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.leavers import at_last_leaver
from ruleplay.runtime.result import Result, in_words, result_of
from ruleplay.runtime.transcript import trace_text
from ruleplay.syntax import tree as syntax

if TYPE_CHECKING:
    from ruleplay.runtime.game import Game


@attrs.frozen
class Decision:
    """A player must choose one of the options. Those of a wide decision are too many to list, so
    `options` is empty, and `Play.offer` tells what each of its `parts` may be."""

    seat: int
    name: str
    options: tuple[Data, ...]
    parts: tuple[str, ...] = ()
    way_out: str | None = None
    """The word of a wide decision for choosing nothing."""

    def __repr__(self) -> str:
        wide = f", parts={self.parts}, way_out={self.way_out!r}" if self.parts else ""
        return f"Decision(seat={self.seat}, name={self.name!r}, options={self.options}{wide})"


@attrs.frozen
class Chance:
    """A roll or a deal. `name` is the die, or what is dealt to."""

    name: str
    outcomes: tuple[Data, ...]
    probabilities: tuple[float, ...]


@attrs.frozen
class View:
    """All that one player knows: the attributes that they see, and the game so far."""

    values: dict[str, Data] = attrs.field(hash=False)
    history: tuple[str, ...]
    options: tuple[Data, ...]
    """What they can choose now; empty unless the decision is theirs."""
    sizes: dict[str, int] = attrs.field(hash=False, factory=dict)


class GameFault(RuleplayError):
    """The rules broke down during a game. `play` leads up to the fault, for its trace."""

    play: "Play"


class Play:
    """Made by `Game.start`. Whatever raises an error leaves the play as it was."""

    _transcripts = observation.Transcripts()
    _memories = knowledge.Memories()
    _moves: wide_moves.Moves | None = None

    def __init__(
        self, game: "Game", seed: int, index: int, max_turns: int, hold: bool = False
    ) -> None:
        self.game = game
        self.seed, self.index, self.max_turns = seed, index, max_turns
        self.bots: tuple[str, ...] | None = None
        """Who plays each seat, once the random stream has been used; a trace records it."""
        self.real_dice = False
        """Whether the players type their rolls; a trace records that too."""
        self.holding = hold
        """Whether to wait before the first turn, so that `give` can arrange the position."""
        self.last = self._run(Moment(None, MomentKind.SETUP, Position(()), []), game.executor.start)
        self.last = self._pass_turns(self.last)

    def __repr__(self) -> str:
        return f"<Play of {self.game.title!r}, turn {self.turns}>"

    def __copy__(self, _memo: object = None) -> "Play":
        return self.copy()

    __deepcopy__ = __copy__

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {
            "last": pickling.flattened(self.game.compiled, self.last),
            "_moves": None,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, last=pickling.chained(state["game"].compiled, state["last"]))

    @property
    def next(self) -> Decision | Chance | None:
        """What the game waits for; None once it has ended or reached `max_turns`."""
        site = self.site
        if site is None:
            return None
        if site.wide:
            names = tuple(part.name for part in site.parts)
            return Decision(self.subject, site.name, (), names, site.way_out)
        options, weights = self.game.executor.options(self.position.state)
        found = tuple(map(site.data, options))
        if site.kind is SiteKind.DECISION:
            return Decision(self.subject, site.name, found)
        name = notation.chance_name(site, self.subject, quoted=False)
        total = sum(weights)
        return Chance(name, found, tuple(weight / total for weight in weights))

    @property
    def result(self) -> Result | None:
        """How the game ended, if it has."""
        executor, state = self.game.executor, self.position.state
        if not state or executor.stop(state).op is not Op.END:
            return None
        return result_of(executor.args(state), self.game.compiled.scoring)

    @property
    def turns(self) -> int:
        """How many turns have begun."""
        return self.position.turns

    @property
    def key(self) -> Hashable:
        """Equal for two plays of one `Game` only if they have the same futures."""
        return self.position.state

    def apply(self, value: object) -> None:
        """Answers what the game waits for with one of its options or outcomes."""
        self.answer(self.legal_option(value, None))

    def offer(self, *earlier: object) -> wide_moves.Offer:
        """What a part of the waiting wide decision may be, after these values for those before."""
        site = self._waiting(None)
        if not site.wide or len(earlier) >= len(site.parts):
            raise error("bad-request.offer", None)
        with self.telling_faults():
            return refusals.next_part(self.wide_start, self.subject, earlier).offer(
                site.parts[len(earlier)]
            )

    def step(self) -> None:
        """Answers from the random stream: uniformly, or by the probabilities."""
        self._waiting(None)
        self.answer(self.random_option())
        self.bots = self.bots or ("random",) * len(self.game.players)

    def copy(self) -> "Play":
        """An independent play at the same point. It costs the same however long the game is."""
        play = object.__new__(type(self))
        play.__dict__ = self.__dict__.copy()
        return play

    def undo(self) -> None:
        """Takes back the last input."""
        moment = next((m for m in history.backwards(self.last) if m.site), None)
        if moment is None or moment.previous is None:
            raise RuleplayError(diagnostic("bad-request.undo", None))
        self.last = moment.previous

    def after_turn(self, turn: int) -> "Play":
        """A copy, taken back to the first input after a turn. Turn 0 is the set-up."""
        play = self.at(self.end_of_turn(turn))
        play.release()
        return play

    def view(self, seat: int | None = None) -> View:
        """What a seat knows; without one, everything."""
        game, waiting = self.game.compiled, self.next
        self.check_seat(seat)
        mine = isinstance(waiting, Decision) and seat in (None, waiting.seat)
        options = waiting.options if mine and isinstance(waiting, Decision) else ()
        self._transcripts = self._transcripts.up_to(game, self.last, seat)
        return View(self.values(seat), self._transcripts[seat][1], options, self.sizes(seat))

    def values(self, seat: int | None = None) -> dict[str, Data]:
        """The attributes that a seat sees; without one, all. A secret is among them as it was
        revealed, until the next input: to show it until it changes would tell when that is."""
        game, state = self.game.compiled, self.position.state
        self.check_seat(seat)
        seen = {(a, i): a.words(state, i) for a, i in audiences.places_seen(game, seat, state)}
        if seat is not None:
            self._memories = self._memories.up_to(game, self.last, seat)
            known = self._memories[seat].known.items()
            seen |= {pile: words for pile, one in known if (words := one.words(pile[0]))}
        for moment in history.backwards(self.last) if seat is not None else ():
            shown = observation.changes(game, observation.observe(game, moment, seat))
            seen |= {p: words for p, words, revealed in shown if revealed and p not in seen}
            if moment.site:
                break
        return {
            attribute.path(index, quoted=False): values.decode(attribute.type, words)
            for (attribute, index), words in seen.items()
        }

    def sizes(self, seat: int | None = None) -> dict[str, int]:
        """Of the sets, lists and piles that a seat can count; without one, of all."""
        self.check_seat(seat)
        state = self.position.state
        return {
            attribute.path(index, quoted=False): history.size(
                attribute.type, attribute.words(state, index)
            )
            for attribute, index in audiences.places_counted(self.game.compiled, seat, state)
        }

    def trace(self, seat: int | None = None) -> str:
        """A .trace file's text, with the rule files in it; with a seat, as that player saw it."""
        self.check_seat(seat)
        return trace_text(self, seat, with_rules=True)

    # What follows is for the rest of ruleplay, and is no part of the public API.

    @property
    def position(self) -> Position:
        """Where the machine stands."""
        return self.last.position

    @property
    def stream_key(self) -> int:
        """This game's random stream."""
        return stream.game_key(self.seed, self.index)

    @property
    def site(self) -> Site | None:
        """Where the game waits for an input, if it does."""
        state = self.last.position.state
        if not state:  # The set-up broke down before the machine first stood still.
            return None
        stop = self.game.executor.stop(state)
        return self.game.compiled.sites[stop.data[0]] if stop.op in INPUTS else None

    @property
    def subject(self) -> int:
        """The seat that decides, or the owner that is dealt to."""
        state = self.last.position.state
        subject = self.game.executor.stop(state).args[0]
        return subject if isinstance(subject, int) else state[subject.address]

    @property
    def head(self) -> str:
        """How the line of the waiting input begins, without quotes; empty if none waits."""
        site = self.site
        return notation.input_head(self.game.compiled, site, self.subject, False) if site else ""

    @property
    def active(self) -> int:
        """The seat whose turn it is."""
        return self.position.state[self.game.compiled.active_address]

    @property
    def legal(self) -> list[int]:
        """The machine's numbers for the options at `site`; see `Moves` for a wide decision."""
        if (site := self.site) and site.wide:
            if self._moves is None or self._moves.start.position is not self.position:
                with self.telling_faults():
                    self._moves = wide_moves.Moves(self.wide_start)
            return self._moves
        return self.game.executor.options(self.position.state)[0] if self.site else []

    @property
    def wide_start(self) -> wide_moves.Partial:
        """The waiting wide decision, before its first step."""
        game, site = self.game, self._waiting(None)
        return wide_moves.Partial(game.compiled, game.executor, site, self.position, self.last.told)

    def option_by(self, choose: wide_moves.Choose) -> int:
        """The option for `answer`, from one of the machine's for each of its steps."""
        if not self._waiting(None).wide:
            return choose(self.position)
        with self.telling_faults():
            return self.wide_start.move(choose)

    def random_option(self) -> int:
        """The option that the random stream picks."""
        return self.option_by(partial(self.game.executor.random_option, key=self.stream_key))

    def answer_steps(self, steps: Iterable[int]) -> None:
        """Gives the machine its options, but for those of a wide decision left half made."""
        rest = iter(steps)
        with suppress(StopIteration):
            while self.site:
                self.answer(self.option_by(lambda _position: next(rest)))

    @property
    def held(self) -> bool:
        """Whether the set-up is done and the first turn waits for `release`."""
        return self.holding and self.game.executor.stop(self.position.state).op is Op.TURN

    def at(self, moment: Moment) -> "Play":
        """A copy that stands just after one of this play's moments, even between two turns."""
        play = self.copy()
        play.last, play.holding = moment, False
        return play

    def end_of_turn(self, turn: int) -> Moment:
        """The last moment of a turn that is over. Turn 0 is the set-up."""
        whole = self.turns - (self.site is not None)
        if not 0 <= turn <= whole:
            key = "bad-request.turn" if whole >= 0 else "bad-request.set-up"
            raise error(key, None, turn=turn, whole=whole)
        return next(m for m in history.backwards(self.last) if m.position.turns <= turn)

    def option_meant(self, value: object) -> int | None:
        """The machine's number for a value. A tile's turning that is not offered stands for the
        one that looks like it: half a turn before it, or else the first."""
        site = self._waiting(None)
        option, step = site.option(value), 1
        if option is None or option == site.combinations:
            return option
        for part in reversed(site.parts):
            if part.of_turnings:
                facing = option // step % part.size
                for earlier in (facing, facing % 2, 0):
                    alike = option - (facing - earlier) * step
                    if alike in self.legal or refusals.refusing_rule(
                        self.game.compiled, self.last, site, alike, knows_all=True
                    ):
                        return alike
            step *= part.size
        return option

    def legal_option(self, value: object, span: Span | None, text: str | None = None) -> int:
        """The machine's number for a value, or else the refusal with its reason."""
        site = self._waiting(span)
        option = self.option_meant(value)
        if option is None or option not in self.legal:
            read = site if span else self.game.compiled.words.site(site)
            shown = read.text(option) if option is not None else text or repr(value)
            if site.wide:
                raise RuleplayError(
                    refusals.explain_wide(self.legal, self.subject, value, shown, span)
                )
            found = refusals.explain(
                self.game.compiled, self.last, site, self.subject, self.legal, option, shown, span
            )
            raise RuleplayError(with_card(found, self.game.compiled, self.last))
        return option

    def answer(self, option: int) -> None:
        """Gives the machine one of `legal`."""
        position, executor, site = self.last.position, self.game.executor, self.site
        draft = Moment(self.last, MomentKind.INPUT, position, [], site, self.subject, option)
        run = partial(executor.answer, position, option)
        if site and site.wide:
            draft = draft._replace(only_move=len(self.legal) == 1)
            run = partial(wide_moves.answer, self.wide_start, option)
        self.last = self._pass_turns(self._run(draft, run))

    def give(self, line: syntax.Given) -> None:
        """Runs a `given` line with which the game was compiled."""
        position, span = self.position, line.span
        text = " ".join(filter(None, [span.text, *span.source.lines[span.line : span.end_line]]))
        after = position._replace(state=self.call(line)[0])
        arranged = tuple(
            ((attribute, owner), words)
            for attribute, owner in audiences.places_seen(self.game.compiled, None)
            if (words := attribute.words(after.state, owner))
            != attribute.words(position.state, owner)
        )
        self.last = Moment(self.last, MomentKind.GIVEN, after, [], given=text, arranged=arranged)

    def call(
        self, line: syntax.Node, observer: Observer = ignore
    ) -> tuple[tuple[int, ...], list[int]]:
        """Runs the routine of an example's line. Gives the state after it, and its results."""
        routine, _ = self.game.compiled.routines[line]
        try:
            return self.game.executor.call(routine, self.position.state, observer)
        except Failure as failure:
            raise RuleplayError(
                self.game.compiled.faults[failure.fault].explain(failure.values)
            ) from None

    def release(self) -> None:
        """Lets a held game begin."""
        self.holding = False
        self.last = self._pass_turns(self.last)

    @property
    def standing(self) -> Phrase:
        """A sentence on how the game stands."""
        result = self.result
        if result is None:
            return Phrase("outcome/in-turn" if self.site else "outcome/open", count=self.turns)
        return in_words(result, self.game.players, self.turns)

    def outcome(self) -> str:
        """`standing`, in words."""
        return str(self.standing)

    def check_seat(self, seat: object) -> None:
        """Refuses what is neither a seat nor None."""
        seats = range(len(self.game.players))
        if seat is not None and (not isinstance(seat, int) or seat not in seats):
            raise error("bad-request.seat", None, seat=repr(seat), last=seats[-1])

    def _waiting(self, span: Span | None) -> Site:
        site = self.site
        if site is None:
            key = "surplus-input" if span else "surplus-input.api"
            raise RuleplayError(diagnostic(key, span, result=self.standing))
        return site

    def _pass_turns(self, moment: Moment) -> Moment:
        executor = self.game.executor
        while not self.holding and moment.position.turns < self.max_turns:
            position = moment.position
            if executor.stop(position.state).op is not Op.TURN:
                break
            draft = history.turn_after(moment, executor.args(position.state)[0])
            moment = self._run(draft, partial(executor.begin_turn, position))
        return moment

    @contextmanager
    def telling_faults(self) -> Iterator[None]:
        """For the rules breaking down while the steps of a wide decision are only looked at."""
        try:
            yield
        except Failure as failure:
            fault = GameFault(self.game.compiled.faults[failure.fault].explain(failure.values))
            fault.play = self.copy()
            raise fault from None

    def _run(self, draft: Moment, run: Callable[[Observer], Position]) -> Moment:
        told: list[Note] = draft.told
        try:
            return Moment._make((draft.previous, draft.kind, run(told.append), *draft[3:]))
        except Failure as failure:
            found = refusals.explain_fault(self.game.compiled, draft, failure)
            found = at_last_leaver(found, self.game.compiled, draft)
            fault = GameFault(with_card(found, self.game.compiled, draft))
            fault.play = self.copy()
            fault.play.last = draft._replace(told=told[: refusals.MOST_TOLD_BEFORE_A_FAULT])
            raise fault from None
