"""A step through PettingZoo beside one in its own Connect Four, and what an information state
costs early and late in a long game."""

import random
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from pettingzoo.classic.connect_four import connect_four

import ruleplay
from benchmarks.measure import in_turns, print_table, verdict

STEPS, ROUNDS = 2_000, 7
OTHER_GAMES = ("tic-tac-toe", "leduc-poker", "reversi", "ludo", "hearts", "backgammon", "guilds")
LONG_GAME, STRETCH = 10_000, 1_000


def microseconds_a_step(env: Any, steps: int = STEPS) -> float:
    """CPU time of PettingZoo's usual loop with random actions. Resets and rolls are included."""
    chooser, made = random.Random(0), 0
    began = time.process_time()
    while made < steps:
        env.reset(seed=made)
        for _agent in env.agent_iter():
            seen, _reward, ended, cut_off, _info = env.last()
            legal = np.flatnonzero(seen["action_mask"])
            env.step(None if ended or cut_off else chooser.choice(legal))
            made += not (ended or cut_off)
    return (time.process_time() - began) / made * 1e6


def step_rows() -> Iterator[list[str]]:
    """Without its wrappers, PettingZoo's own hardly checks an action. Ours always does."""
    envs = {
        "PettingZoo's `connect_four`": connect_four.env(),
        "The same without its wrappers": connect_four.raw_env(),
        "`four-in-a-row`": ruleplay.to_pettingzoo(ruleplay.load("four-in-a-row")),
    }
    times = in_turns([partial(microseconds_a_step, env) for env in envs.values()], ROUNDS)
    verdicts = "", "", verdict(times[2] <= times[0])
    for name, own, said in zip(envs, times, verdicts, strict=True):
        yield [name, f"{own:,.0f}", f"{own / times[0]:.2f}", said]
    for name in OTHER_GAMES:
        env = ruleplay.to_pettingzoo(ruleplay.load(name))
        (own,) = in_turns([partial(microseconds_a_step, env, STEPS // 4)], 3)
        yield [f"`{name}`", f"{own:,.0f}", f"{own / times[0]:.2f}", ""]


def information_rows() -> Iterator[list[str]]:
    """Along one game of Pig in which every roll is a 1."""
    encoding = ruleplay.Encoding(ruleplay.load("pig"))

    def microseconds(first: int) -> float:
        node, spent = encoding.start(), 0.0
        while node.moves < first + STRETCH:
            node = node.after(node.legal[0])
            began = time.process_time()
            node.information_state(0)
            spent += (time.process_time() - began) * (node.moves > first)
        return spent / STRETCH * 1e6

    firsts = 0, LONG_GAME - STRETCH
    times = in_turns([partial(microseconds, first) for first in firsts], 3)
    for first, own in zip(firsts, times, strict=True):
        yield [f"{first + 1:,} to {first + STRETCH:,}", f"{own:,.1f}", f"{own / times[0]:.2f}"]


if __name__ == "__main__":
    print_table(["Environment", "µs a step", "Ratio", "No more than theirs"], step_rows())
    print()
    print_table(["Moves", "µs for an information state", "Ratio"], information_rows())
