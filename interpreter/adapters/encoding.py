"""A game as a tree of nodes, with numbers for its actions and tensors for what is observed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import takewhile
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ruleplay.adapters import information, lengths
from ruleplay.adapters.layout import Piece, Tensor
from ruleplay.adapters.numbering import Numbered, Numbering, Numbers
from ruleplay.adapters.payoffs import Payoffs
from ruleplay.adapters.recall import Recall
from ruleplay.adapters.tensors import Asked, Tensors
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.executor import NO_LIMIT_OF_TURNS
from ruleplay.machine.instructions import Op
from ruleplay.model import steps
from ruleplay.model.inputs import SiteKind
from ruleplay.runtime import history
from ruleplay.runtime.arguments import refusal, whole_number
from ruleplay.runtime.audiences import ONLOOKER
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import UNSEEN, Moment
from ruleplay.runtime.observation import observe
from ruleplay.runtime.play import Play
from ruleplay.runtime.wide_moves import Partial

DEFAULT_MAX_MOVES = 10_000
DEFAULT_DEPTH = 5
_MOST_MOVES = 1_000_000
_MOST_HISTORY_ENTRIES = 50_000
_MOST_NAMED = 12

_T = TypeVar("_T")


class Encoding:
    """A game is cut off after `max_moves` rolls, deals and whole decisions. Tensors keep the order
    of the top `depth` cards of each pile, and of so many rolls of each die in a turn."""

    def __init__(
        self, game: Game, *, max_moves: int = DEFAULT_MAX_MOVES, depth: int = DEFAULT_DEPTH
    ) -> None:
        if not isinstance(game, Game):
            raise refusal("game", game, Phrase("argument/game"))
        self.game, self.seats = game, len(game.players)
        self.max_moves = whole_number("max_moves", max_moves, 1, _MOST_MOVES)
        self.depth = whole_number("depth", depth, 1, limits.CARDS)
        self.numbering = Numbering(game.compiled.sites)
        self.actions, self.outcomes = self.numbering.actions, self.numbering.outcomes
        self.payoffs = Payoffs(game.compiled)
        self.payoff_range, self.is_zero_sum = self.payoffs.range, self.payoffs.are_zero_sum
        self.tensors = Tensors(game.compiled, self.numbering, self.depth)
        self.layout: Mapping[str, Piece] = self.tensors.layout
        self.observation_size = self.tensors.layout.size

    def __repr__(self) -> str:
        return f"<Encoding of {self.game.title!r}>"

    def __reduce__(self) -> tuple[Callable[..., "Encoding"], tuple[Game]]:
        return partial(Encoding, max_moves=self.max_moves, depth=self.depth), (self.game,)

    def __deepcopy__(self, _memo: object) -> "Encoding":
        return self

    @property
    def may_be_cut_off(self) -> bool:
        """False only if the game is small enough to show that it ends within `max_moves`."""
        return self._longest is None or self._longest.moves > self.max_moves

    @property
    def max_actions(self) -> int:
        """No play has more, of all seats together."""
        decisions = (one for one in self.numbering.by_site if one.site.kind is SiteKind.DECISION)
        most = self.max_moves * max((one.most_steps for one in decisions), default=0)
        return min(most, self._longest.decisions) if self._longest else most

    @property
    def max_outcomes(self) -> int:
        """No play has more rolls and deals."""
        most = self.max_moves * bool(self.outcomes)
        return min(most, self._longest.chances) if self._longest else most

    @cached_property
    def history_shape(self) -> tuple[int, int] | None:
        """That of `Node.history_tensor`; None if games can be too long for one."""
        rows = min(self.max_moves, self._longest.moves) if self._longest else self.max_moves
        columns = self.seats + 1 + len(self.actions) + len(self.outcomes)
        return (rows, columns) if rows * columns <= _MOST_HISTORY_ENTRIES else None

    @cached_property
    def _longest(self) -> lengths.Longest | None:
        is_wide = any(site.wide for site in self.game.compiled.sites)
        return None if is_wide else lengths.longest(self.game.executor)

    def start(self, seed: int = 0, index: int = 0) -> "Node":
        """The root. The seed and the index pick the stream of `Node.random_action`."""
        return Node(self, None, 0, self.game.start(seed, index, NO_LIMIT_OF_TURNS), 0)

    def node_of(self, play: Play) -> "Node":
        """Where a play stands. Several things of a wide decision are picked in their order."""
        if not isinstance(play, Play):
            raise refusal("play", play, Phrase("argument/encoded-play"))
        moments = history.moments(play.last)
        is_other_game = play.game.compiled.program != self.game.compiled.program
        if is_other_game or any(one.given for one in moments):
            raise refusal("play", play, Phrase("argument/encoded-play"))
        node = self.start(play.seed, play.index)
        for moment in (one for one in moments if one.site):
            node = node.along(node.actions_for(moment.option))
        return node


class Node:
    """A point in a game. It never changes: `after` gives the next. Made by `Encoding.start`."""

    def __init__(
        self,
        encoding: Encoding,
        parent: "Node | None",
        action: int,
        play: Play,
        moves: int,
        taken: tuple[int, ...] = (),
        begun: Partial | None = None,
    ) -> None:
        self.encoding, self.parent, self.action, self.moves = encoding, parent, action, moves
        self._play, self._taken, self._begun = play, taken, begun
        """In a wide decision the play waits at its start, and the machine has `taken` steps."""
        self._kept: dict[tuple[str, int | None], Any] = {}
        executor = encoding.game.executor
        self.key = state = (begun or play.last).position.state
        stop = executor.stop(state)
        has_ended = stop.op is Op.END
        self.is_cut_off = not has_ended and moves >= encoding.max_moves
        self.is_over = has_ended or self.is_cut_off
        self.seat = play.subject if stop.op is Op.DECIDE and not self.is_over else None
        """Who decides; None at a roll or a deal, and when the game is over."""
        self._options: dict[int, int] = {}
        """The machine's, by their numbers."""
        if not self.is_over:
            self._numbered: Numbered = encoding.numbering.by_site[stop.data[0]]
            self._numbers: Numbers = self._numbered.whole
            if self._numbered.parts:
                self._numbers = self._numbered.stages(taken)[len(taken)] or ()
            # The machine has one more option for the only thing that fits.
            numbers, count = self._numbers, len(self._numbers)
            offered, self._weights = executor.options(state)
            self._options = {numbers[one]: one for one in offered if one < count}
        self.legal = tuple(sorted(self._options))
        """The actions that can be taken, or else the outcomes that can come."""

    def __repr__(self) -> str:
        return f"<Node of {self.encoding.game.title!r}, move {self.moves}>"

    def __reduce__(self) -> tuple[Callable[..., "Node"], tuple[object, ...]]:
        return _reached, (self.encoding, self._play.seed, self._play.index, self.history)

    def __deepcopy__(self, _memo: object) -> "Node":
        return self

    @property
    def play(self) -> Play:
        """A `Play` of its own, after the last whole move."""
        return self._play.copy()

    @property
    def history(self) -> tuple[int, ...]:
        """The actions and outcomes that lead here, secret ones too."""
        return tuple(node.action for node in self.backwards() if node.parent)[::-1]

    @property
    def probabilities(self) -> tuple[float, ...]:
        """Of each of `legal`, at a roll or a deal. Otherwise it is empty."""
        if self.seat is not None or self.is_over:
            return ()
        weights, total = dict(zip(self._options, self._weights, strict=True)), sum(self._weights)
        return tuple(weights[outcome] / total for outcome in self.legal)

    @property
    def payoffs(self) -> tuple[float, ...]:
        """By seat. They are 0 until the game has ended, and if it is cut off."""
        game = self.encoding.game
        if not self.is_over or self.is_cut_off:
            return (0.0,) * self.encoding.seats
        return self.encoding.payoffs.at(game.executor.args(self._play.position.state))

    def mask(self, seat: int) -> NDArray[np.int8]:
        """For each action, 1 if the seat can take it now."""
        seat_decides = self._viewer(seat) == self.seat and self.seat is not None
        mask = np.zeros(len(self.encoding.actions), np.int8)
        entries = mask.data
        for action in self.legal if seat_decides else ():
            entries[action] = 1
        return mask

    def after(self, action: int) -> "Node":
        """The node to which one of `legal` leads."""
        is_number = type(action) is int or isinstance(action, Integral)
        if not is_number or isinstance(action, bool) or action not in self._options:
            raise self._refusal(action)
        action = int(action)
        option, play, site = self._options[action], self._play, self._numbered.site
        if site.wide:
            taken = (*self._taken, option)
            ahead = self._numbered.stages(taken)[len(taken) :]
            idle = next((at for at, stage in enumerate(ahead) if stage), len(ahead))
            made = (option, *[0] * idle)
            if idle < len(ahead):
                with play.telling_faults():
                    begun = (self._begun or play.wide_start).after(made)
                taken = self._taken + made
                return Node(self.encoding, self, action, play, self.moves, taken, begun)
            option = steps.read(site, ((one, [one]) for one in self._taken + made).__next__)
        play = play.copy()
        play.answer(option)
        return Node(self.encoding, self, action, play, self.moves + 1)

    def along(self, actions: Iterable[int]) -> "Node":
        """`after` each of several."""
        for action in actions:
            self = self.after(action)
        return self

    def random_action(self) -> int:
        """The one of `legal` that the random stream picks: evenly, or by the probabilities."""
        if self.is_over:
            raise self._refusal(None)
        if len(self.legal) == 1:
            return self.legal[0]
        position = (self._begun or self._play).position
        option = self.encoding.game.executor.random_option(position, self._play.stream_key)
        return self._numbers[option]

    def information_state(self, seat: int) -> str:
        """Equal at two nodes just if the seat cannot tell them apart."""
        viewer, names = (
            self._viewer(seat),
            dict(enumerate(self.encoding.game.compiled.players.texts)),
        )
        first = f"seen by {names.get(seat, '?')}"
        return self._along_the_way("words", viewer, first, Node._worded)

    def observation(self, seat: int | None) -> Tensor:
        """How the game stands for a seat, by `Encoding.layout`. With None, nothing is hidden."""
        seat, tensors = self._viewer(seat), self.encoding.tensors
        reader = seat if tensors.recaller.differs_by_seat else None
        recall = self._along_the_way("recall", reader, None, Node._recalled)
        assert recall
        asked = None
        if self.seat is not None and seat in (None, self.seat):
            asked = Asked(self._numbered.site.name, self._taken and self.actions_of_move())
        return tensors.of(self._play.last.position.state, recall, seat, asked)

    def history_tensor(self, seat: int) -> Tensor:
        """A row for each whole move: the seat that made it, whether it was hidden, and otherwise
        its actions or its outcome."""
        viewer = self._viewer(seat)
        if self.encoding.history_shape is None:
            raise error("limit.history", None, limit=_MOST_HISTORY_ENTRIES)
        tensor = np.zeros(self.encoding.history_shape, np.float32)
        rows: tuple[tuple[int, ...], ...] = self._along_the_way("rows", viewer, (), Node._rows)
        for row, columns in enumerate(rows):
            for column in columns:
                tensor[row, column] += 1
        return tensor

    # What follows is no part of the public API.

    def actions_for(self, option: int) -> list[int]:
        """Those that make a whole move, given as the machine's option."""
        if self.is_over:
            raise self._refusal(None)
        taken = steps.of_option(self._numbered.site, option)
        stages = zip(self._numbered.stages(taken), taken, strict=True)
        return [numbers[step] for numbers, step in stages if numbers]

    def actions_of_move(self) -> tuple[int, ...]:
        """Those so far, in a wide decision."""
        within = takewhile(lambda node: node._taken, self.backwards()) if self._taken else ()
        return tuple(node.action for node in within)[::-1]

    def backwards(self) -> Iterator["Node"]:
        """This one, its parent, and so on to the root."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def _viewer(self, seat: int | None) -> int | None:
        """A seat that has been checked. NumPy's integers will do."""
        if type(seat) is not int and isinstance(seat, Integral):
            seat = int(seat)
        if seat != ONLOOKER and not (type(seat) is int and 0 <= seat < self.encoding.seats):
            self._play.check_seat(seat)
        return seat

    def _moments(self) -> list[Moment]:
        """What has happened since the parent."""
        return history.since(self.parent._play.last if self.parent else None, self._play.last)

    def _along_the_way(
        self, what: str, seat: int | None, first: _T, onward: Callable[["Node", _T, int | None], _T]
    ) -> _T:
        """A value that each node takes on from its parent's. No node works it out twice."""
        key, waiting = (what, seat), []
        node: Node | None = self
        while node and key not in node._kept:
            waiting.append(node)
            node = node.parent
        value: _T = node._kept[key] if node else first
        for node in reversed(waiting):
            value = node._kept[key] = onward(node, value, seat)
        return value

    def _recalled(self, before: Recall | None, seat: int | None) -> Recall | None:
        recaller = self.encoding.tensors.recaller
        return recaller.after(before or recaller.at_first(seat), self._moments(), seat)

    def _worded(self, before: str, seat: int | None) -> str:
        names, parent, lines = self.encoding.actions, self.parent, []
        if parent and parent._numbered.site.wide and seat in (None, parent.seat):
            lines.append(names[self.action])
        lines += information.seen_lines(self.encoding.game.compiled, self._moments(), seat)
        if self.seat is not None and seat in (None, self.seat):
            lines.append("? " + " | ".join(names[action] for action in self.legal))
        if self.is_over:
            lines.append(information.last_line(self._play))
        return information.continued(before, lines)

    def _rows(
        self, before: tuple[tuple[int, ...], ...], seat: int | None
    ) -> tuple[tuple[int, ...], ...]:
        parent, game = self.parent, self.encoding.game.compiled
        if not parent or self._taken:
            return before
        hidden, mover = len(game.players), () if parent.seat is None else (parent.seat,)
        if observe(game, self._moments()[0], seat).option == UNSEEN:
            return *before, (*mover, hidden)
        first = hidden + 1 + (0 if mover else len(self.encoding.actions))
        made = (first + action for action in (*parent.actions_of_move(), self.action))
        return *before, (*mover, *made)

    def _refusal(self, action: object) -> RuleplayError:
        """With the rule behind it, where there is one."""
        if self.is_over:
            key = "bad-request.cut-off" if self.is_cut_off else "surplus-input.api"
            return error(key, None, most=self.moves, result=self._play.standing)
        site = self._numbered.site
        is_number = isinstance(action, Integral) and not isinstance(action, bool)
        if is_number and not site.wide and action in self._numbers:
            try:
                self._play.legal_option(site.data(self._numbers.index(action)), None)
            except RuleplayError as refused:
                return refused
        names = self.encoding.outcomes if self.seat is None else self.encoding.actions
        legal = [f"{number} ({names[number]})" for number in self.legal[:_MOST_NAMED]]
        listed = ", ".join(legal + ["…"] * (len(self.legal) > _MOST_NAMED))
        shown = str(action) if is_number else repr(action)
        return error("illegal-move.number", None, value=shown, legal=listed)


def _reached(encoding: Encoding, seed: int, index: int, actions: Iterable[int]) -> Node:
    return encoding.start(seed, index).along(actions)
