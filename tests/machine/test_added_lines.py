"""Both executors agree on lines that are added before and after blocks, and on their ways out."""

from pathlib import Path

import pytest

import ruleplay
from ruleplay.compiler.variants import variants_of
from ruleplay.machine.native.playouts import Playouts
from ruleplay.machine.playouts import PythonPlayouts
from ruleplay.machine.results import Counter
from ruleplay.sources.layers import open_stack

SEMANTICS = Path(__file__).parents[1] / "compiler" / "semantics"


@pytest.mark.parametrize(
    "name", [pytest.param("additions", marks=pytest.mark.slow), "setting-up-again"]
)
def test_games_end_alike_after_the_same_notes(name):
    path = SEMANTICS / f"{name}.rules"
    for variant in variants_of(open_stack(path)) or [None]:
        game = ruleplay.load(path, variant=variant).compiled
        notes = {note: Counter(note) for note in range(len(game.notes))}
        native = Playouts(game.program, notes, quick=True).play(5, range(20), 40)
        python = PythonPlayouts(game.program, notes).play(5, range(20), 40)
        assert native.results.tolist() == python.results.tolist()
        assert native.counts.tolist() == python.counts.tolist()
        assert python.counts.any()
