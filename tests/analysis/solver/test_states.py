"""State enumeration, against a plain search on the Python executor."""

import numpy as np
import pytest

from ruleplay.analysis.solver.state_table import StateTable
from ruleplay.analysis.solver.states import ENDED, FAILS, UNEXPLORED, StateSpace
from ruleplay.machine.assemble import assemble
from ruleplay.machine.builder import Builder
from ruleplay.machine.executor import Failure, Position
from ruleplay.machine.instructions import Instruction, Op
from tests.analysis.solver.graph_games import Node, program_of
from tests.machine.generated import generated_program


def follow(executor, state, option):
    position = executor.answer(Position(state), option)
    while executor.stop(position.state).op is Op.TURN:
        position = executor.begin_turn(position)
    return position


@pytest.mark.parametrize("seed", range(6))
def test_moves_and_paths_are_those_of_the_python_executor(seed):
    space = StateSpace(generated_program(seed), max_states=300)
    executor, moves = space.executor, space.moves
    explored = np.flatnonzero(space.movers != UNEXPLORED)[:300]
    assert len({space.state(number) for number in explored}) == len(explored)
    for number in explored:
        state = space.state(number)
        assert space.find(state) == number
        own = range(space.offsets[number], space.offsets[number + 1])
        if executor.stop(state).op is Op.END:
            assert (space.movers[number], len(own)) == (ENDED, 0)
            continue
        options, weights = executor.options(state)
        assert moves.options[own].tolist() == options
        assert moves.chances[own] == pytest.approx(np.array(weights) / sum(weights))
        for move, option in zip(own, options, strict=True):
            try:
                after = follow(executor, state, option)
                assert (space.state(moves.targets[move]), moves.turns[move]) == after[:2]
            except Failure:
                assert moves.targets[move] == FAILS

    state = space.state(0)
    for option in space.path_to(len(space) - 1):
        state = follow(executor, state, option).state
    assert state == space.state(len(space) - 1)


def test_the_path_to_a_failure_is_the_shortest():
    nodes = [Node(0, (1, 2)), Node(0, (2, 2)), Node(0, (0, 3)), Node("fail")]
    space = StateSpace(program_of(nodes), 100)
    assert space.complete
    assert [space.path_through(move) for move in space.failing_moves()] == [[1, 1]]


def test_turns_without_any_input_do_not_hang():
    b = Builder()
    head = b.enter(b.label())
    b.close(Instruction(Op.TURN, args=(0,), targets=(head,)))
    space = StateSpace(assemble(b), 100)
    assert (len(space), space.moves.targets.tolist()) == (1, [0])


def test_the_table_numbers_states_as_a_dict_would_while_their_ranges_grow():
    draw = np.random.default_rng(1)
    table, seen = StateTable((0, 0, 7)), {(0, 0, 7): 0}
    for width in (1, 3, 8, 20, 40, 63):
        values = draw.integers(-(1 << width), 1 << width, 12)
        columns = draw.choice(values, (3, 3000))
        for state, number in zip(
            map(tuple, columns.T.tolist()), table.number(columns), strict=True
        ):
            assert seen.setdefault(state, number) == number
    assert sorted(seen.values()) == list(range(table.count))
    assert all(table.find(state) == number for state, number in seen.items())
    assert table.columns(np.array(list(seen.values()))).T.tolist() == [list(s) for s in seen]
    assert table.find((1, 2, 3_000_001)) is None
