"""`check --deep` finds each game in broken/, and no error in any shipped one.

A broken game begins with comments that say what must be found:

    # finds SEVERITY[CODE] at: some text of the line that is marked
    # names: some text of another line that is marked
    # inputs: the fewest that show it, worked out from the rules

`never_fired` in place of the severity and code is a gap that cannot be certain in so large a game.
"""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from ruleplay import load, replay
from ruleplay.analysis.explore.findings import inputs_of
from ruleplay.analysis.variations import spelled
from ruleplay.runtime.play import GameFault
from ruleplay.sources import loader
from ruleplay.sources.layers import open_stack
from tests.helpers import QUICK_GAMES, SHIPPED_FILES, run_cli, shipped_id

BROKEN = sorted((Path(__file__).parent / "broken").glob("*.rules"))
LARGE = ("safiras", "colour-capers", "ludo")
FAULTS = ("no-option", "endless-loop", "broken-always", "out-of-range")


def header(path, word):
    return re.findall(rf"^# {word}:? (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)


def expected(path):
    """The severity, the code and the marked text."""
    (line,) = header(path, "finds")
    return re.fullmatch(r"(?:(\w+)\[)?([\w-]+)\]? at: (.*)", line).groups()


def base_of(path):
    return loader.shipped_name(open_stack(path)[0].source)


def one_setup(path):
    """Flags that leave one number of players and no option open, which saves compiling."""
    game = load(path)
    settings = [f"--set={name}={spelled(value)}" for name, value in game.options.items()]
    return [
        "--players",
        len(game.players),
        *settings,
        *["--variant", game.variant] * bool(game.variant),
    ]


def deep(path, *flags):
    result = run_cli("check", "--deep", "--json", path, *flags)
    return result.exit_code, json.loads(result.stdout)


def marked_line(path, place):
    (source,) = (layer.source for layer in open_stack(path) if layer.source.name == place["file"])
    return source.lines[place["line"] - 1]


def assert_is_found(path, *flags):
    severity, code, text = expected(path)
    status, report = deep(path, *flags)
    assert status == (severity == "error") == (not report["ok"])
    if code == "never_fired":
        assert any(text in marked_line(path, gap) for gap in report["never_fired"])
        return
    (found,) = (
        one for one in report["diagnostics"] if one["severity"] == "error" or one["code"] == code
    )
    assert (found["severity"], found["code"]) == (severity, code)
    assert text in marked_line(path, found)
    lines = [marked_line(path, place) for place in (found, *found["related"])]
    for name in header(path, "names"):
        assert any(name in line for line in lines), name
    if code != "never-fired":
        assert_trace_shows(found, [int(count) for count in header(path, "inputs")])


def assert_trace_shows(found, fewest):
    lines = found["trace"].partition("\nfile ")[0].splitlines()
    inputs = [
        n for n, line in enumerate(lines, 1) if re.match(r" *(roll|deal|Player\d) \S+.*: ", line)
    ]
    assert fewest in ([], [len(inputs)])
    assert len(inputs) < 400
    try:
        replayed = replay(found["trace"])
    except GameFault as fault:
        assert not inputs and fault.diagnostics[0].code == found["code"]
        return
    divergence, play = replayed.divergence, replayed.play
    if divergence:
        assert divergence.kind == "fault" and divergence.diagnostic.code == found["code"]
        assert divergence.line >= max(inputs, default=0)
    elif found["code"] == "leak":
        assert_only_options_differ(found)
    elif found["code"] == "never-ends":
        play.max_turns = play.turns + 200
        while play.next:
            play.step()
        assert play.result is None
    else:
        assert found["code"] == "endless-loop"
        turn = play.turns
        with pytest.raises(GameFault, match="endless-loop"):
            while play.turns == turn:
                play.step()


def assert_only_options_differ(found):
    views = []
    for trace in (found["trace"], found["other_trace"]):
        replayed = replay(trace)
        assert replayed.divergence is None
        play = replayed.play
        # Replay goes on past decisions with one option, which may be the very one.
        written = len(re.findall(r"^ *(?:roll|deal|Player\d) \S+.*: ", trace, re.MULTILINE))
        while len(inputs_of(play)) > written:
            play.undo()
        views.append(play.view(play.next.seat))
    assert views[0].history == views[1].history
    assert views[0].values == views[1].values
    assert views[0].options != views[1].options


def slow_if_capers(path):
    return pytest.param(path, marks=[pytest.mark.slow] * path.stem.startswith("capers"))


@pytest.mark.parametrize("path", [*map(slow_if_capers, BROKEN)], ids=lambda path: path.stem)
def test_a_broken_game_is_found_with_a_trace_that_replays(path):
    narrow = one_setup(path) if base_of(path) in LARGE else []
    assert_is_found(path, "--games", 1_000, "--max-states", 20_000, *narrow)


@pytest.mark.slow
@pytest.mark.parametrize("path", BROKEN, ids=lambda path: path.stem)
def test_a_broken_game_is_found_without_any_flag(path):
    assert_is_found(path)


def test_there_are_a_few_of_each_kind_and_half_are_house_rules_of_the_large_games():
    kinds = Counter(expected(path)[1].replace("_", "-") for path in BROKEN)
    assert set(kinds) == {*FAULTS, "never-ends", "leak", "never-fired"}
    assert min(kinds.values()) >= 3 and len(BROKEN) >= 20
    assert 2 * sum(base_of(path) in LARGE for path in BROKEN) >= len(BROKEN)


@pytest.mark.parametrize("path", BROKEN, ids=lambda path: path.stem)
def test_only_playing_finds_them(path):
    assert run_cli("check", path).exit_code == 0


def is_quick(path):
    return path.stem in QUICK_GAMES


@pytest.mark.parametrize("path", [*filter(is_quick, SHIPPED_FILES)], ids=shipped_id)
def test_no_error_in_a_shipped_file(path):
    status, report = deep(path, "--games", 200, "--max-states", 5_000, *one_setup(path))
    assert (status, report["diagnostics"]) == (0, [])


@pytest.mark.slow
@pytest.mark.parametrize("path", SHIPPED_FILES, ids=shipped_id)
def test_no_error_in_a_shipped_file_in_any_variant(path):
    status, report = deep(path)
    assert status == 0
    if path.stem == path.parent.name:
        assert report["diagnostics"] == report["never_fired"] == []
