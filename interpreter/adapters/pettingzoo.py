"""An `Encoding` as a PettingZoo environment."""

import secrets
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ruleplay.adapters.encoding import Encoding, Node
from ruleplay.adapters.layout import Tensor
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import Phrase
from ruleplay.runtime.arguments import refusal
from ruleplay.runtime.transcript import trace_text

_RENDER_MODES = ("ansi",)
_WATCH = 0
"""The one action in a game that ends before anybody decides, since no episode may begin ended."""


class Environment(AECEnv):  # type: ignore[misc]
    """Made by `to_pettingzoo`. It rolls and deals by itself, and has been reset."""

    def __init__(self, encoding: Encoding, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode is not None and render_mode not in _RENDER_MODES:
            raise refusal("render_mode", render_mode, Phrase("argument/render-mode"))
        self.encoding, self.render_mode = encoding, render_mode
        self.metadata = {
            "name": encoding.game.title,
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(len(encoding.game.players))]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._action_count = count = max(1, len(encoding.actions))
        low, high = encoding.tensors.layout.ends()
        self.state_space = spaces.Box(low, high, dtype=np.float32)
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(low, high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self._seats
        }
        self._seed, self._index = secrets.randbits(63), -1
        self._ended_unseen: Node | None = None
        self.reset()

    def observation_space(self, agent: str) -> spaces.Dict:
        """The same for all."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        """The same for all."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Begins the first game of a seed, or without one the next game of the last seed."""
        seed, index = (self._seed, self._index + 1) if seed is None else (seed, 0)
        start = self.encoding.start(seed, index)
        node = _past_chance(start)
        self._seed, self._index = seed, index
        self.node, self._ended_unseen = (start, node) if node.is_over else (node, None)
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[self.node.seat or 0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """Only the agent that decides has any 1 in its mask."""
        if agent not in self._seats:
            raise refusal("agent", agent, Phrase("list/any-of", items=self.possible_agents))
        seat = self._seats[agent]
        if self._ended_unseen or not self.encoding.actions:
            mask = np.zeros(self._action_count, np.int8)
            mask[_WATCH] = bool(self._ended_unseen) and seat == 0
        else:
            mask = self.node.mask(seat)
        return {"observation": self.node.observation(seat), "action_mask": mask}

    def state(self) -> Tensor:
        """An observation in which nothing is hidden."""
        return self.node.observation(None)

    def step(self, action: Any) -> None:
        """An illegal action raises `RuleplayError`, and changes nothing."""
        if isinstance(action, np.ndarray) and not action.shape:
            action = action.item()  # Gymnasium's Discrete allows these.
        if self._ended_unseen:
            if action != _WATCH:
                raise error("illegal-move.number", None, value=repr(action), legal=_WATCH)
            node, self._ended_unseen = self._ended_unseen, None
        elif self.node.is_over and self.agents:
            self._was_dead_step(action)
            return
        else:
            node = _past_chance(self.node.after(action))
        self.node = node
        if node.seat is not None:
            self.agent_selection = self.possible_agents[node.seat]
            return
        self.rewards = dict(zip(self.agents, node.payoffs, strict=True))
        self.terminations = dict.fromkeys(self.agents, not node.is_cut_off)
        self.truncations = dict.fromkeys(self.agents, node.is_cut_off)
        self._accumulate_rewards()

    def render(self) -> str | None:
        """The trace so far, with every secret."""
        return trace_text(self.node.play) if self.render_mode else None

    def close(self) -> None:
        """Nothing is open."""


def _past_chance(node: Node) -> Node:
    while node.seat is None and not node.is_over:
        node = node.after(node.random_action())
    return node
