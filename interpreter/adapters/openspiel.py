"""An `Encoding` as a game of OpenSpiel.

OpenSpiel writes a game as its name, and loads it again from its register. So each is registered,
under a name that follows from its rules.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pyspiel

from ruleplay.adapters.encoding import Encoding, Node
from ruleplay.adapters.information import digest
from ruleplay.adapters.layout import Tensor
from ruleplay.adapters.resampling import resampled
from ruleplay.diagnostics.languages import ENGLISH, speaking
from ruleplay.diagnostics.words import Phrase
from ruleplay.runtime.arguments import refusal
from ruleplay.runtime.audiences import ONLOOKER, has_secrets

_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_LONGEST = 1 << 30
"""OpenSpiel adds lengths in 32 bits. No play that fits into memory comes near."""
_classes: dict[str, type["SpielGame"]] = {}


def registered(encoding: Encoding) -> "SpielGame":
    """From now on `pyspiel.load_game` knows it too."""
    with speaking(ENGLISH):
        title, rules = encoding.game.title, encoding.start().play.trace()
    words = re.findall("[a-z0-9]+", title.lower())
    name = "_".join(
        ["ruleplay", *words, digest(f"{rules} {encoding.max_moves} {encoding.depth}", 8)]
    )
    if name not in _classes:
        # OpenSpiel lets go of its register after Python has shut down, which only a class survives.
        facts = {"encoding": encoding, "root": encoding.start()}
        game_type = _type_of(encoding, name, title)
        _classes[name] = type("SpielGame", (SpielGame,), facts | {"game_type": game_type})
        pyspiel.register_game(game_type, _classes[name])
    return _classes[name]()


def _type_of(encoding: Encoding, name: str, title: str) -> Any:
    of, seats = pyspiel.GameType, len(encoding.game.players)
    utility = of.Utility.ZERO_SUM if encoding.is_zero_sum else of.Utility.GENERAL_SUM
    chance, information = of.ChanceMode, of.Information
    return of(
        short_name=name,
        long_name=title,
        dynamics=of.Dynamics.SEQUENTIAL,
        chance_mode=chance.EXPLICIT_STOCHASTIC if encoding.outcomes else chance.DETERMINISTIC,
        information=information.IMPERFECT_INFORMATION
        if has_secrets(encoding.game.compiled)
        else information.PERFECT_INFORMATION,
        utility=of.Utility.IDENTICAL if encoding.payoffs.are_identical and seats > 1 else utility,
        reward_model=of.RewardModel.TERMINAL,
        max_num_players=seats,
        min_num_players=seats,
        provides_information_state_string=True,
        provides_information_state_tensor=encoding.history_shape is not None,
        provides_observation_string=True,
        provides_observation_tensor=True,
    )


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """Made by `to_openspiel`. Each game has a subclass."""

    encoding: ClassVar[Encoding]
    root: ClassVar[Node]
    game_type: ClassVar[Any]

    def __init__(self, params: Mapping[str, object] | None = None) -> None:
        encoding = self.encoding
        info = pyspiel.GameInfo(
            num_distinct_actions=max(1, len(encoding.actions)),
            max_chance_outcomes=len(encoding.outcomes),
            num_players=len(encoding.game.players),
            min_utility=encoding.payoff_range[0],
            max_utility=encoding.payoff_range[1],
            utility_sum=0.0 if encoding.is_zero_sum else None,
            max_game_length=min(encoding.max_actions, _LONGEST),
        )
        super().__init__(self.game_type, info, params or {})

    def __reduce__(self) -> tuple[Callable[..., "SpielGame"], tuple[Encoding]]:
        """With the rules, so that any process can load it."""
        return registered, (self.encoding,)

    def new_initial_state(self) -> "SpielState":
        """Before the set-up's rolls and deals."""
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        """They do not count for `max_game_length`."""
        return self.encoding.max_outcomes

    def make_py_observer(self, kind: Any = None, params: object = None) -> "Observer | None":
        """None is for a kind that there is not."""
        if isinstance(kind, dict):  # So it comes from C++, if there is no kind.
            kind, params = None, kind
        if params:
            raise refusal("params", params, Phrase("argument/nothing"))
        kind = kind or pyspiel.IIGObservationType(perfect_recall=False)
        is_of_all = kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS
        if is_of_all or (kind.perfect_recall and not kind.public_info):
            return None
        return Observer(self.encoding, kind)


class _Place:
    """A node as a state holds it. OpenSpiel copies and pickles all that a state has, so this is
    copied for nothing, and pickled without the rules."""

    def __init__(self, name: str, node: Node) -> None:
        self.name, self.node = name, node

    def __deepcopy__(self, _memo: object) -> "_Place":
        return self

    def __reduce__(self) -> tuple[Callable[..., "_Place"], tuple[str, tuple[int, ...]]]:
        return _place_after, (self.name, self.node.history)

    @cached_property
    def text(self) -> str:
        """With a digest of the machine's state, since some algorithms tell states by their text."""
        node = self.node
        lines = node.encoding.tensors.layout.lines(node.observation(None))
        return "\n".join([*lines, f"#{digest(repr(node.key))}"])


def _place_after(name: str, actions: Iterable[int]) -> _Place:
    return _Place(name, _classes[name].root.along(actions))


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A `Node` that moves on."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._place = _Place(game.game_type.short_name, game.root)

    def __str__(self) -> str:
        return self._place.text

    def __reduce__(self) -> tuple[Callable[..., "SpielState"], tuple[object, ...]]:
        return _state_after, (self.get_game(), self.node.history)

    def __deepcopy__(self, _memo: object) -> Any:
        return self.clone()

    @property
    def node(self) -> Node:
        """Where it stands."""
        return self._place.node

    def current_player(self) -> int:
        """A seat, or OpenSpiel's number for chance or for the end."""
        node = self._place.node
        return node.seat if node.seat is not None else _TERMINAL if node.is_over else _CHANCE

    def is_terminal(self) -> bool:
        """Also if the game is cut off."""
        return self._place.node.is_over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """With their probabilities."""
        return list(zip(self.node.legal, self.node.probabilities, strict=False))

    def returns(self) -> list[float]:
        """By seat."""
        return list(self.node.payoffs)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """One that a player cannot tell from this, as if all others had chosen at random."""
        return _state_after(self.get_game(), resampled(self.node, player, sampler()).history)

    def _legal_actions(self, _player: int) -> tuple[int, ...]:
        return self._place.node.legal

    def _apply_action(self, action: int) -> None:
        self._place = _Place(self._place.name, self._place.node.after(action))

    def _action_to_string(self, player: int, action: int) -> str:
        encoding = self.node.encoding
        names = encoding.outcomes if player == _CHANCE else encoding.actions
        return names[action] if 0 <= action < len(names) else str(action)


def _state_after(game: SpielGame, actions: Iterable[int]) -> SpielState:
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


class Observer:
    """What OpenSpiel calls a Python observer. What is private is the difference between a player's
    observation and an onlooker's."""

    def __init__(self, encoding: Encoding, kind: Any) -> None:
        self._layout, self._recalls = encoding.tensors.layout, kind.perfect_recall
        self._has_public = kind.public_info
        self._has_private = kind.private_info != pyspiel.PrivateInfoType.NONE
        size, shape = self._layout.size, encoding.history_shape if self._recalls else (0, 0)
        self.tensor = None
        self.dict = {}
        if shape:
            self.tensor = np.zeros(size + shape[0] * shape[1], np.float32)
            self.dict = {name: piece.of(self.tensor) for name, piece in self._layout.items()}
            if self._recalls:
                self.dict["(history)"] = self.tensor[size:].reshape(shape)

    def set_from(self, state: SpielState, player: int) -> None:
        """Fills `tensor`, of which the arrays of `dict` are parts."""
        if self.tensor is not None:
            self.tensor[: self._layout.size] = self._observation(state.node, player)
            if self._recalls:
                self.dict["(history)"][:] = state.node.history_tensor(self._seat(player))

    def string_from(self, state: SpielState, player: int) -> str:
        """The information state, or the tensor in words."""
        if self._recalls:
            return state.node.information_state(self._seat(player))
        return "\n".join(self._layout.lines(self._observation(state.node, player)))

    def _seat(self, player: int) -> int:
        return player if self._has_private else ONLOOKER

    def _observation(self, node: Node, player: int) -> Tensor:
        own = node.observation(self._seat(player))
        return own if self._has_public else own - node.observation(ONLOOKER)
