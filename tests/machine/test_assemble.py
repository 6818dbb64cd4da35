"""Calls, jump tables and shared slots: the assembled program against what the builder meant."""

from collections import defaultdict
from contextlib import suppress

import pytest

from ruleplay.analysis.solver.states import StateSpace
from ruleplay.machine import stream, subroutines
from ruleplay.machine.addresses import Addresses
from ruleplay.machine.assemble import assemble
from ruleplay.machine.builder import Builder
from ruleplay.machine.executor import Executor, Failure
from ruleplay.machine.flow import reachable
from ruleplay.machine.instructions import PC, Instruction, Op
from tests.machine.generated import generated_program
from tests.machine.test_native import one_step

SEEDS = [*range(40), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(40, 600))]


def course(program, games=12):
    """All that can be seen of some random games, and the states on their way."""
    executor, seen, states = Executor(program), [], []
    for key in (stream.game_key(0, index) for index in range(games)):
        with suppress(Failure):
            executor.playout(executor.start(seen.append), key, 6, seen.append)
        with suppress(Failure):
            position = executor.start()
            while position.turns < 6:
                state = position.state
                states.append(state)
                seen.append((executor.args(state), state[1 : 1 + program.kept], position[1:]))
                if executor.stop(state).op is Op.END:
                    break
                position = one_step(executor, position, key)
    return seen, states


def written_out(seed, monkeypatch):
    """Without calls, and with an address for each slot."""
    allocate = Addresses._allocate
    with monkeypatch.context() as patch:
        patch.setattr(Addresses, "_allocate", lambda s, units, _: allocate(s, units, set(units)))
        return generated_program(seed, inline=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_calls_and_shared_slots_change_no_game_and_split_no_state(seed, monkeypatch):
    seen, states = course(generated_program(seed))
    expected, plain_states = course(written_out(seed, monkeypatch))
    assert seen == expected
    forms = defaultdict(set)
    for plain, state in zip(plain_states, states, strict=True):
        forms[plain].add(state)
    assert all(len(found) == 1 for found in forms.values())


@pytest.mark.parametrize("seed", range(10))
def test_a_subroutine_past_its_limit_of_copies_plays_the_same(seed, monkeypatch):
    monkeypatch.setattr(subroutines, "_MOST_COPIES", 1)
    assert course(generated_program(seed))[0] == course(written_out(seed, monkeypatch))[0]


def end(b, *scores):
    b.close(Instruction(Op.END, args=(0, 0, *scores)))


def roll(b, faces):
    return b.stop(Op.CHANCE, 0, 0, (1 << faces) - 1)


@pytest.mark.parametrize("rolled_inside", [False, True])
def test_a_value_that_only_another_caller_needs_is_not_in_the_state(rolled_inside):
    b = Builder()
    routine, (face,) = b.subroutine(), b.variables(1)
    with b.aside(routine.entry):
        if rolled_inside:
            b.put(face, roll(b, 6))
        roll(b, 2)
        b.leave(routine)
    for needed in (True, False):
        if not rolled_inside:
            b.put(face, roll(b, 6))
        b.emit(0, face)
        b.call(routine)
        if needed:
            b.emit(0, face)
            b.put(face, 0)
    end(b)
    # The die, the coin with each of six faces, the die, the coin alone, the end.
    assert len(StateSpace(assemble(b), 100, native=False)) == 1 + 6 + 1 + 1 + 1


def test_no_return_address_outlasts_a_jump_out_of_a_subroutine():
    b = Builder()
    routine, out = b.subroutine(), b.label()
    with b.aside(routine.entry):
        b.jump_if(roll(b, 2), out)
        b.leave(routine)
    for _ in range(3):
        b.call(routine)
    b.enter(out)
    roll(b, 2)
    end(b)
    assert len(StateSpace(assemble(b), 100, native=False)) == 3 + 1 + 1


def test_what_follows_a_call_that_never_returns_is_not_reached():
    b = Builder()
    routine, unused = b.subroutine(), b.subroutine()
    with b.aside(routine.entry):
        end(b, 7)
        b.leave(routine)
    b.call(routine)
    assert reachable(b.blocks, [0]) == {0, routine.entry}
    assert unused.entry not in reachable(b.blocks, [0])
    executor = Executor(assemble(b))
    assert executor.args(executor.start().state) == [0, 0, 7]


@pytest.mark.parametrize("constant", [False, True])
@pytest.mark.parametrize(("value", "expected"), [(-1, 10), (0, 30), (5, 20), (1 << 40, 30)])
def test_a_switch_goes_to_its_case_or_else_to_the_rest(constant, value, expected):
    b = Builder()
    labels = {score: b.label() for score in (10, 20, 30)}
    b.switch(value if constant else b.variable(value), {-1: labels[10], 5: labels[20]}, labels[30])
    for score, b.current in labels.items():
        end(b, score)
    program = assemble(b)
    assert len(program.blocks) == (1 if constant else 4)
    executor = Executor(program)
    assert executor.args(executor.start().state) == [0, 0, expected]


def test_the_state_does_not_grow_with_the_number_of_callers():
    def program(callers):
        b = Builder()
        routine = b.subroutine()
        with b.aside(routine.entry):
            roll(b, 2)
            b.leave(routine)
        for _ in range(callers):
            array = b.copy([roll(b, 6), 1, 2])
            b.call(routine)
            b.emit(0, b.load(array, roll(b, 3)))
        end(b)
        return assemble(b)

    assert program(200).state_size == program(3).state_size <= 9
    assert {state[PC] for state in course(program(3))[1]} == set(program(3).live_at_stop)
