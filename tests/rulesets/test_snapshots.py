"""Traces as a reader sees them. Each snapshot is a .trace file that `ruleplay replay` accepts."""

from pathlib import Path

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

import ruleplay
from ruleplay.model.setup import Setup
from ruleplay.runtime.transcript import trace_text
from ruleplay.sources.layers import open_stack
from ruleplay.traces.examples.runner import examples_of, run_example
from tests.helpers import run_cli

EXAMPLES = {
    "safiras": {
        "johanna-and-markus": "Johanna takes the shortcut",
        "junction": "From a junction, the next die picks the way",
        "tri-colour": "On a tri-colour field you must keep the colour die",
        "six-colour": "A six-colour field stops a given colour die, but no number die",
        "head-start": "A head start moves on at once, and then past taken fields",
        "extra-rolls": "Of two extra rolls, the active player's comes first",
        "arrival": "A given die wins at once, in another player's turn",
    },
    "colour-capers": {
        "double": "A double costs coins, and gives another turn",
        "bust": "A bust takes the whole payment, and without coins or markers you stay put",
        "passing-a-figure": "You may pass a figure and buy there, but not stop",
        "conquest": "The higher bid takes a marker, and the bids are swapped",
    },
}
GAMES = {
    "safiras": "safiras --players Johanna,Markus,Lea --seed 1",
    "safiras-colour-die": "safiras --variant colour-die --players Johanna,Markus --seed 1",
    "safiras-number-die": "safiras --variant number-die --players Johanna,Markus --seed 1",
    "colour-capers": "colour-capers --players Ann,Ben --seed 15",
    "ludo": "ludo --players Ann,Ben --seed 13",
}
CASES = [(game, name) for game, titles in EXAMPLES.items() for name in titles]
FOLDER = Path(__file__).parent / "__snapshots__" / "test_snapshots"


class TraceFile(SingleFileSnapshotExtension):
    file_extension = "trace"
    _write_mode = WriteMode.TEXT


@pytest.mark.parametrize(("game", "name"), CASES)
def test_example(game, name, snapshot):
    stack = open_stack(game)
    (example,) = (one for one in examples_of(stack[0]) if one.title.text == EXAMPLES[game][name])
    outcome = run_example(stack, example, Setup())
    assert outcome.status == "passed"
    assert trace_text(outcome.play) == snapshot(extension_class=TraceFile)


@pytest.mark.parametrize("name", GAMES)
def test_game(name, snapshot):
    assert run_cli("run", *GAMES[name].split()).stdout == snapshot(extension_class=TraceFile)


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.trace")), ids=lambda path: path.stem)
def test_every_snapshot_replays(path):
    replayed = ruleplay.replay(path)
    assert replayed.divergence is None
    assert trace_text(replayed.play) == path.read_text()


def test_no_snapshot_is_missed():
    assert len(list(FOLDER.glob("*.trace"))) == len(CASES) + len(GAMES)
