"""Both executors play the same games, from rule files."""

import numpy as np
import pytest

import ruleplay
from ruleplay.analysis.native_cache import counters
from ruleplay.compiler.compose import compose
from ruleplay.compiler.rules import player_counts
from ruleplay.compiler.variants import variants_of
from ruleplay.machine.executor import Position
from ruleplay.machine.native.playouts import Playouts
from ruleplay.machine.native.steps import Steps
from ruleplay.machine.playouts import PythonPlayouts
from ruleplay.machine.results import TURNS, Counter
from ruleplay.runtime.play import GameFault
from ruleplay.sources.layers import open_stack
from ruleplay.sources.loader import shipped_games, shipped_house_rules
from tests.helpers import QUICK_GAMES, game_from, play_out, run_cli

SEED = 5
MAX_TURNS = 10_000


def shipped():
    """Some games in each variant; among the slow tests all, with each house rule and seating."""
    for name in shipped_games():
        for house_rules in [(), *zip(shipped_house_rules(name))]:
            stack = open_stack(name, house_rules)
            for variant in variants_of(stack) or [None]:
                for place, players in enumerate(player_counts(compose(stack, variant))):
                    yield pytest.param(
                        (
                            name,
                            {"variant": variant, "house_rules": house_rules, "players": players},
                        ),
                        id="-".join(filter(None, [name, variant, *house_rules, str(players)])),
                        marks=[pytest.mark.slow]
                        * bool(place or house_rules or name not in QUICK_GAMES),
                    )


@pytest.fixture(scope="module", params=list(shipped()))
def game(request):
    name, choices = request.param
    return ruleplay.load(name, **choices)


def assert_same(native, python):
    assert native.results.tolist() == python.results.tolist()
    assert native.counts.tolist() == python.counts.tolist()


@pytest.mark.parametrize("quick", [False, True])
def test_whole_games_end_alike_after_the_same_events(game, quick):
    program, counted, games = game.compiled.program, counters(game), range(1000, 1008)
    native = Playouts(program, counted, quick=quick).play(SEED, games, MAX_TURNS)
    assert_same(native, PythonPlayouts(program, counted).play(SEED, games, MAX_TURNS))
    assert native.results[TURNS, 0] == play_out(game, SEED, games[0]).turns


def test_games_go_on_alike_from_the_middle_and_tell_the_same_notes(game):
    program, play = game.compiled.program, game.start(SEED)
    every_note = {note: Counter(note) for note in range(len(game.compiled.notes))}
    native = Playouts(program, every_note, resuming=True, quick=True)
    python = PythonPlayouts(program, every_note)
    for inputs in (2, 30):
        for _ in range(inputs):
            if play.next:
                play.step()
        assert_same(
            *(one.play(SEED, range(2), MAX_TURNS, play.position) for one in (native, python))
        )


def test_each_input_leads_to_the_same_state(game):
    steps, executor = Steps(game.compiled.program), game.executor
    play, rows, expected = game.start(SEED), [], []

    def choose(before):
        """A wide decision comes here for each of its steps."""
        option = executor.random_option(before, play.stream_key)
        if before is not play.position:
            expected.append(before._replace(drawn=drawn.pop()))
        drawn.append(before.drawn)
        rows.append(steps.layout.row(before))
        rows[-1][steps.layout.option] = option
        return option

    while play.next:
        drawn = []
        play.answer(play.option_by(choose))
        expected.append(play.position._replace(drawn=drawn.pop()))
    rows, size = np.array(rows), steps.layout.state_size
    assert steps.advance(rows, MAX_TURNS) == 0
    assert [Position(tuple(row[:size]), *row[size:-1]) for row in rows.tolist()] == expected


RARELY = """
game "Rarely broken"
players 1
die die: 1 to 20
the table has stock: 0 to 3
the table has spare: set of 1 to 3
turn:
  phase only:
    roll die
    if die > 10: active wins
    if die is 1:
      {}
"""
FAULTS = {
    "out-of-range": "stock -= 1",
    "no-option": "take: active chooses one from spare",
    "endless-loop": "repeat: stock = 0",
    "none": "stock = first(spare)",
    "nothing-to-deal": "deal from spare to stock",
}


@pytest.mark.parametrize(("code", "line"), FAULTS.items())
def test_a_run_time_error_is_the_same_and_names_its_game(code, line, tmp_path):
    game = game_from(RARELY.format(line))
    with pytest.raises(GameFault) as raised:
        for index in range(1000):
            play_out(game, SEED, index)
    index = raised.value.play.index
    assert (raised.value.diagnostics[0].code, index > 0) == (code, True)

    program = game.compiled.program
    for playouts in (Playouts(program, {}), PythonPlayouts(program, {})):
        assert playouts.play(SEED, range(1000), MAX_TURNS).results.shape[1] == index

    path = tmp_path / "rarely.rules"
    path.write_text(RARELY.format(line))
    native, python = (
        run_cli("simulate", path, "--seed", SEED, "--engine", engine)
        for engine in ("native", "python")
    )
    assert (native.exit_code, native.stderr) == (1, python.stderr)
    assert f"--seed {SEED} --index {index}" in " ".join(native.stderr.split())
    assert f"error[{code}]" in run_cli("run", path, "--seed", SEED, "--index", index).stderr
