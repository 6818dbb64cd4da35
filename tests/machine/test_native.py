"""Native code against the Python executor, on generated programs."""

import gc

import numpy as np
import pytest

from ruleplay.machine import stream
from ruleplay.machine.executor import Executor, Failure, Position
from ruleplay.machine.instructions import INPUTS, PC, Op
from ruleplay.machine.native import draws, jit
from ruleplay.machine.native.playouts import Playouts
from ruleplay.machine.native.steps import BROKEN, Steps
from ruleplay.machine.playouts import PythonPlayouts
from ruleplay.machine.results import ENDING, UNFINISHED
from tests.machine.generated import COUNTERS, generated_program

SEEDS = range(16)
MANY_SEEDS = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(16, 300)]
MAX_TURNS = 9


def assert_same_games(native, python, seed, start=None):
    """Game by game, so that those after a failing one are compared too."""
    for index in range(40):
        games = range(index, index + 1)
        found, expected = (p.play(seed, games, MAX_TURNS, start) for p in (native, python))
        assert found.results.tolist() == expected.results.tolist()
        assert found.counts.tolist() == expected.counts.tolist()
    found, expected = (p.play(seed, range(40), MAX_TURNS, start) for p in (native, python))
    assert found.results.tolist() == expected.results.tolist()


def some_positions(executor, games):
    positions = []
    for index in range(games):
        try:
            position = executor.start()
            while position.turns < MAX_TURNS:
                positions.append(position)
                if executor.stop(position.state).op is Op.END:
                    break
                position = one_step(executor, position, stream.game_key(0, index))
        except Failure:
            pass
    return positions


def one_step(executor, position, key):
    if executor.stop(position.state).op is Op.TURN:
        return executor.begin_turn(position)
    return executor.answer(position, executor.random_option(position, key))


def test_the_generated_programs_use_every_instruction_and_end_in_every_way():
    programs = [generated_program(seed) for seed in SEEDS]
    used = {i.op for program in programs for block in program.blocks for i in block}
    assert used == set(Op) - {Op.CALL, Op.LEAVE}
    endings, faults = set(), set()
    for program in programs:
        endings.update(PythonPlayouts(program, {}).play(0, range(40), MAX_TURNS).results[ENDING])
        executor = Executor(program)
        for index in range(40):
            try:
                executor.playout(executor.start(), stream.game_key(0, index), MAX_TURNS)
            except Failure as failure:
                faults.add(failure.fault)
    assert endings == {0, 1, 2, UNFINISHED}
    assert faults >= {1, 2}


@pytest.mark.parametrize("seed", [*SEEDS, *MANY_SEEDS])
def test_both_executors_play_the_same_games(seed):
    program = generated_program(seed)
    native = Playouts(program, COUNTERS, quick=seed % 2)
    assert_same_games(native, PythonPlayouts(program, COUNTERS), seed)


@pytest.mark.parametrize("seed", [-1, 2**64 + 5])
def test_seeds_wrap_alike(seed):
    program = generated_program(1)
    assert_same_games(Playouts(program, COUNTERS), PythonPlayouts(program, COUNTERS), seed)


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_processors_without_bit_deposit_play_the_same_games(seed, monkeypatch):
    monkeypatch.setattr(draws, "has_fast_deposit", lambda: False)
    program = generated_program(seed)
    assert_same_games(Playouts(program, COUNTERS), PythonPlayouts(program, COUNTERS), seed)


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_programs_too_large_to_optimise_play_the_same_games(seed, monkeypatch):
    monkeypatch.setattr(jit, "_MOST_OPTIMISED_LINES", 0)
    program = generated_program(seed)
    native = Playouts(program, COUNTERS, quick=seed % 2)
    assert_same_games(native, PythonPlayouts(program, COUNTERS), seed)


def test_llvm_frees_what_a_compile_made(monkeypatch):
    library, freed = jit.llvm.ffi.lib, []
    names = ["DisposeNewModulePassManger", "DisposeExecutionEngine", "ContextDispose"]

    def noting(name):
        free = getattr(library, f"LLVMPY_{name}")
        return lambda owner: (freed.append(name), free(owner))

    gc.collect()
    for name in names:
        monkeypatch.setitem(library._fntab, f"LLVMPY_{name}", noting(name))
    Playouts(generated_program(0), COUNTERS, quick=True)
    assert freed == names


@pytest.mark.parametrize("seed", [*SEEDS[:8], *MANY_SEEDS[:100]])
def test_both_executors_resume_alike(seed):
    program = generated_program(seed)
    native, python = Playouts(program, COUNTERS, resuming=True), PythonPlayouts(program, COUNTERS)
    by_stop = {p.state[PC]: p for p in some_positions(Executor(program), 10)}
    for start in by_stop.values():
        assert_same_games(native, python, seed, start)


@pytest.mark.parametrize("seed", [*SEEDS[:8], *MANY_SEEDS[:100]])
def test_native_steps_reach_the_python_executors_states(seed):
    program = generated_program(seed)
    executor, steps = Executor(program), Steps(program)
    positions = some_positions(executor, 30)
    rows = np.array([steps.layout.row(p) for p in positions]).reshape(-1, steps.layout.width)
    expected = []
    for row, position in zip(rows, positions, strict=True):
        try:
            if executor.stop(position.state).op in INPUTS:
                row[steps.layout.option] = option = executor.random_option(position, seed)
                position = executor.answer(position, option)._replace(drawn=position.drawn)
            while executor.stop(position.state).op is Op.TURN and position.turns < 4:
                position = executor.begin_turn(position)
            expected.append(position)
        except Failure:
            expected.append(None)

    assert steps.advance(rows, max_turns=4) == expected.count(None)
    size = program.state_size
    assert [
        None if row[PC] == BROKEN else Position(tuple(row[:size]), *row[size:-1])
        for row in rows.tolist()
    ] == expected
