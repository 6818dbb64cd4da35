"""The sdist, installed with the lowest version of each dependency that pyproject.toml allows.

pip is given exact versions, so a bound that cannot be installed fails here, where a resolver
would quietly take a later release. Each test then gives a dependency real work.
"""

import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pexpect
import pytest
from packaging.requirements import Requirement
from PIL import Image

from tests.helpers import ROOT, run_cli
from tests.installed_studio import the_studio_answers

pytestmark = pytest.mark.lowest

# Few links for its size, since SciPy finds the distances in a dense graph by another method.
TANGLE = """\
extends pig

board tangle:
  fields 1 to 9
  link 1 to 2, 1 to 3, 1 to 4, 2 to 5, 3 to 6, 4 to 7, 5 to 8, 6 to 9, 8 to 9
"""
TYPED = """\
game safiras
players Zoë, Markus

roll colour_die: red
roll number_die: 3
Zoë keep: number_die
"""
EDITING = """\
import sys
from pathlib import Path

from editor_client import Editor

uri = Path("house.rules").absolute().as_uri()
with Editor() as editor:
    editor.write(uri, sys.argv[1])
    print(*(found.code for found in editor.diagnostics(uri)))
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def at_lower_bounds(requirements):
    for requirement in map(Requirement, requirements):
        bounds = [one.version for one in requirement.specifier if one.operator == ">="]
        assert len(bounds) == 1, f"{requirement} needs one lower bound"
        if requirement.marker is None or requirement.marker.evaluate():
            yield f"{requirement.name}=={bounds[0]}"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The folder with the programs of a fresh environment."""
    folder = tmp_path_factory.mktemp("lowest")
    run(sys.executable, "-m", "venv", folder / "venv")
    python = folder / "venv/bin/python"
    install = (python, "-m", "pip", "install", "--no-compile")
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    needed = [*settings["build-system"]["requires"], *settings["project"]["dependencies"]]
    run(*install, "--only-binary", ":all:", "wheel", *at_lower_bounds(needed))

    # A copy, because what an earlier build left behind would get into the sdist.
    leftovers = shutil.ignore_patterns(
        ".git", ".venv", ".*_cache", "build", "built", "*.egg-info", "__pycache__", "node_modules"
    )
    source = shutil.copytree(ROOT, folder / "source", ignore=leftovers)
    run(python, "-c", "from setuptools import build_meta; build_meta.build_sdist('..')", cwd=source)
    (sdist,) = folder.glob("*.tar.gz")
    run(*install, "--no-build-isolation", "--no-deps", sdist)
    run(python, "-m", "pip", "check")
    return python.parent


@pytest.fixture(autouse=True)
def away_from_the_checkout(programs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(programs.parent / "cache"))


@pytest.fixture
def ruleplay(programs):
    return lambda *arguments: run(programs / "ruleplay", *arguments)


def test_the_examples_of_a_shipped_game_pass(ruleplay):
    assert " 0 failed" in ruleplay("test", "safiras")


def test_a_message_lists_names_and_groups_digits(programs):
    def complaint(*arguments):
        command = [programs / "ruleplay", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8").stderr

    assert "tic-tac-toe and yacht." in complaint("check", "no-such-game")
    Path("large.rules").write_text("#" * 1_000_001)
    assert "the limit of 1,000,000." in complaint("run", "large.rules")


def test_a_tangled_board_is_drawn(ruleplay, tmp_path):
    (tmp_path / "tangle.rules").write_text(TANGLE)
    ruleplay("board", "tangle.rules", "-o", "board.svg")
    drawn = {one.get("data-field") for one in ElementTree.parse("board.svg").iter()}
    assert drawn - {None} == set("123456789")


def test_solving_gives_the_exact_figures(ruleplay):
    """Of docs/games/safiras.md."""
    report = ruleplay("solve", "safiras", "--variant", "number-die", "--play", "random", "--json")
    assert json.loads(report)["turns"] == pytest.approx(22.585328221, abs=1e-8)


def test_best_play_in_a_game_with_cycles_is_as_with_the_newest_versions(ruleplay):
    arguments = ("solve", "pig", "--set", "target=25", "--play", "best", "--json")
    lowest, newest = json.loads(ruleplay(*arguments)), json.loads(run_cli(*arguments).stdout)
    assert lowest["turns"] == pytest.approx(newest["turns"], abs=1e-8)


def test_native_code_plays_the_same_games_as_python(ruleplay):
    native, python = (
        json.loads(ruleplay("simulate", "safiras", "--games", "200", "--engine", engine, "--json"))
        for engine in ("native", "python")
    )
    assert native["turns"] == python["turns"]


def test_the_optimiser_uses_all_trials_on_a_wish_that_cannot_be_met(ruleplay):
    flags = ("--vary", "target", "--turns", "0-0", "--bots", "random", "--trials", "80", "--json")
    found = json.loads(ruleplay("tune", "pig", *flags))
    assert (found["met"], found["tried"]) == (False, 80)


def test_a_deep_check_searches_every_state(ruleplay):
    assert "ok" in ruleplay("check", "--deep", "tic-tac-toe")


def test_the_book_has_its_words_and_pictures(ruleplay, tmp_path):
    ruleplay("book", "safiras", "-o", "book.html")
    book = (tmp_path / "book.html").read_text(encoding="utf-8")
    assert "Johanna takes the shortcut" in book
    assert "<svg" in book


def test_a_kit_has_its_pictures_and_is_read_again(ruleplay, tmp_path):
    Image.new("RGB", (9, 9), "red").save(tmp_path / "forge.png")
    lines = ["extends pig", "kind Card with picture:", '  forge: "forge.png"']
    (tmp_path / "forge.rules").write_text("\n".join(lines), encoding="utf-8")
    ruleplay("print", "forge.rules", "-o", "kit.pdf")
    assert b"/DCTDecode" in (tmp_path / "kit.pdf").read_bytes()
    assert "No card" in ruleplay("print", "forge.rules", "--since", "kit.pdf", "-o", "new.pdf")


def test_a_typed_trace_becomes_a_replay_page(ruleplay, tmp_path):
    (tmp_path / "friday.trace").write_text(TYPED, encoding="utf-16")
    ruleplay("replay", "friday.trace", "--html", "friday.html")
    page = (tmp_path / "friday.html").read_text(encoding="utf-8")
    assert "Zoë" in page
    assert '"board":{' in page


def test_the_language_server_finds_a_mistake(programs, tmp_path):
    shutil.copy(ROOT / "benchmarks/editor_client.py", tmp_path)
    text = "extends safiras\nchange board symbols:\n  3: gren\n"
    assert run(programs / "python", "-c", EDITING, text).split() == ["unknown-name"]


def test_a_game_at_the_terminal_is_saved(programs, tmp_path):
    with pexpect.spawn(str(programs / "ruleplay"), ["play", "pig"], timeout=120) as child:
        child.expect("> ")
        child.sendline("quit")
        child.expect(pexpect.EOF)
    assert child.exitstatus == 0
    (saved,) = tmp_path.glob("*.trace")
    assert "game pig" in saved.read_text(encoding="utf-8")


def test_a_terminal_shows_a_progress_bar(programs):
    arguments = ["simulate", "pig", "--games", "1000000000", "--workers", "1"]
    with pexpect.spawn(str(programs / "ruleplay"), arguments, timeout=120) as child:
        assert child.expect(["games/s", pexpect.EOF]) == 0, child.before


def test_the_studio_serves_its_page_and_answers(programs, tmp_path):
    assert the_studio_answers(programs, tmp_path)


def test_pygments_finds_the_lexer(programs):
    page = run(programs / "pygmentize", "-f", "html", ROOT / "rulesets/pig/pig.rules")
    assert '<span class="k">game</span>' in page
