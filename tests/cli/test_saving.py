"""No command loses a person's game, a game that is open, or a file of another format."""

import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import ruleplay
from tests.helpers import ROOT, run_cli

TYPED = "game pig\nplayers Ann, Ben\nAnn act: roll\nroll die: 4  # Grandma's die\n"
WRITERS = ["run pig --seed 9", "replay other.trace", "replay other.trace --as Player1"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("run kuhn-poker --seed 1 --trace other.trace")


def cli(line, **options):
    return run_cli(*line.split(), **options)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def refused(line, said):
    before = contents()
    result = cli(line, input="")
    assert (result.exit_code, contents()) == (2, before), result.output
    assert said in result.stderr


def put(text, name="x.trace"):
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)


def read(name="x.trace"):
    return Path(name).read_text(encoding="utf-8")


def recorded(flags="pig --seed 1"):
    cli(f"run {flags} --trace x.trace")
    return read()


def unsealed(flags="pig --seed 1"):
    """As the first release wrote it."""
    return recorded(flags).rpartition("# ruleplay may")[0]


def played(flags, typed):
    cli(f"play {flags} --trace x.trace", input=typed)
    return read()


def other_idle_roll(record):
    """An edit that leaves a trace right to the letter."""
    put('game "Idle"\nplayers 1\ndie d: 1 to 6\nturn:\n  roll d\n', "idle.rules")
    trace = record("idle.rules --max-turns 3")
    changed = re.sub(r"roll d: (\d)", lambda roll: f"roll d: {7 - int(roll[1])}", trace, count=1)
    assert changed != trace and ruleplay.replay(changed).divergence is None
    return changed


PERSONS = {
    "typed": lambda: TYPED,
    "typed in UTF-16": lambda: TYPED.encode("utf-16"),
    "only a header": lambda: "game pig\n",
    "against the rules": lambda: TYPED + "roll die: 7\n",
    "rules gone": lambda: 'game "gone.rules"\nseed 1, index 0, bots random, random\n',
    "played": lambda: played("pig --seed 1", "roll\n"),
    "played, and ended by bots": lambda: (
        played("tic-tac-toe --seed 1", "b2\n")
        and cli("play --resume x.trace --bots random,random")
        and read()
    ),
    "a comment added": lambda: recorded() + "# What a game!\n",
    "players renamed": lambda: recorded().replace("Player1", "Ann"),
    "its rules edited": lambda: recorded().replace("  | game", "  | # Mine\n  | game"),
    "a roll changed": lambda: other_idle_roll(recorded),
    "no seal, a comment added": lambda: "# What a game!\n" + unsealed(),
    "no seal, a roll changed": lambda: other_idle_roll(unsealed),
}


@pytest.mark.parametrize("made", PERSONS.values(), ids=PERSONS)
def test_a_persons_game_is_never_replaced(made):
    put(made())
    for writer in WRITERS:
        refused(f"{writer} --trace x.trace", "typed, edited or played")


BREAKING = 'game "B"\nplayers 1\neach player has n: 0 to 3\nturn:\n  active.n += 1\n'
BOTS = {
    "recorded": recorded,
    "other line ends": lambda: recorded().replace("\n", "\r\n"),
    "from a typed position": lambda: put(TYPED, "a.trace") or recorded("--from a.trace"),
    "re-judged": lambda: (
        put(unsealed(), "a.trace")
        or (cli("replay a.trace --set target=20 --no-odds --trace x.trace") and read())
    ),
    "printed": lambda: cli("run pig --seed 1").stdout,
    "shown by play": lambda: played("tic-tac-toe --bots random,random", ""),
    "no seal": unsealed,
    "no seal, cut off": lambda: unsealed("ludo --max-turns 2"),
    "no seal, broken down": lambda: put(BREAKING, "b.rules") or unsealed("b.rules"),
    "no seal, searching bots": lambda: unsealed("tic-tac-toe --bots mcts:5"),
    "first release": lambda: (ROOT / "tests/frozen/release-1/market.trace").read_bytes(),
    "empty": lambda: "",
}


@pytest.mark.parametrize("made", BOTS.values(), ids=BOTS)
def test_a_game_of_bots_is_replaced(made):
    put(made())
    assert cli("replay other.trace --trace x.trace").exit_code == 0
    assert read() == read("other.trace")


def test_a_full_copy_follows_its_game_but_keeps_its_own_comments():
    for more in ("", "", "Ann act: hold\n"):
        put(TYPED + more, "a.trace")
        assert cli("replay a.trace --trace x.trace").exit_code == 0
    assert "Ann.banked: 0 -> 4" in read()
    refused("run pig --trace x.trace", "typed, edited or played")
    put(TYPED, "shorter.trace")
    refused("replay shorter.trace --trace x.trace", "typed, edited or played")
    put("# Friday\n" + read())
    refused("replay a.trace --trace x.trace", "typed, edited or played")


def test_rejudging_a_trace_into_itself_loses_no_comment():
    put(TYPED)
    cli("replay x.trace --set target=50 --trace x.trace")
    assert "# Grandma's die" in read()


def test_a_deep_check_replaces_its_own_traces_but_not_an_edited_one():
    put(BREAKING + "  roll d\n  if d is 2: active wins\ndie d: 1 to 2\n", "b.rules")
    line = "check b.rules --deep --games 2 --traces ."
    assert [cli(line).exit_code for _ in range(2)] == [1, 1]
    (path,) = Path().glob("1-*.trace")
    put("# Ask Ben.\n" + read(path), path)
    refused(line, "typed, edited or played")


def test_only_a_view_replaces_a_view():
    put(TYPED, "a.trace")
    assert cli("replay other.trace --as Player1 --trace x.trace").exit_code == 0
    assert cli("replay a.trace --as Ann --trace x.trace").exit_code == 0
    refused("run pig --trace x.trace", "typed, edited or played")


# Formats

OUTPUTS = {
    "run pig --trace": ".trace",
    "play pig --trace": ".trace",
    "replay other.trace --trace": ".trace",
    "replay other.trace --html": ".html",
    "book pig -o": ".html",
    "board safiras -o": ".svg",
    "simulate pig --games 2 --engine python --workers 1 --csv": ".csv",
    "simulate pig --games 2 --engine python --workers 1 --html": ".html",
    "compare pig --vary target=9 --games 2 --engine python --workers 1 --csv": ".csv",
}


def word_file():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<a>Rules, at last</a>")
    return content.getvalue()


@pytest.mark.parametrize(("line", "suffix"), OUTPUTS.items())
def test_no_name_that_promises_another_format(line, suffix):
    for other in (".docx", ".XLSX", ".md", ".Json", ".pdf.", ".7z", f"{suffix}.gz"):
        refused(f"{line} x{other}", "would not be taken for")
    refused(f"{line} x.odt", f"Call it x{suffix}.")


@pytest.mark.parametrize(("line", "suffix"), OUTPUTS.items())
def test_no_file_of_another_format_whatever_its_name(line, suffix):
    others = {
        ".trace": TYPED,
        ".svg": "<svg/>",
        ".html": "<!DOCTYPE html>",
        ".csv": '"a","b","c"\n',
    }
    del others[suffix]
    for content in (word_file(), "# Notes, old\n", "Buy more dice.\n", *others.values()):
        for name in ("x", f"x{suffix}"):
            put(content, name)
            refused(f"{line} {name}", "unwritable-file")


@pytest.mark.parametrize("line", [line for line in OUTPUTS if not line.startswith("play")])
def test_a_command_replaces_what_it_wrote(line):
    for name in (f"X{OUTPUTS[line].upper()}", "tmp.Xa3kP0qZ7b"):
        assert [cli(f"{line} {name}").exit_code for _ in range(2)] == [0, 0]


def test_a_table_that_a_spreadsheet_saved_again_is_still_a_table():
    put("measure;name;value\r\nwins;Zoë;0,5\r\n".encode("cp1252"), "x.csv")
    assert cli("simulate pig --games 2 --engine python --workers 1 --csv x.csv").exit_code == 0


# Several programs at once


@pytest.fixture
def start():
    """A `play` in a process of its own, which waits for a person."""
    processes = []

    def started(line):
        call = [sys.executable, "-m", "ruleplay.cli", "play", *line.split()]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        processes.append(subprocess.Popen(call, text=True, **pipes))
        return processes[-1]

    yield started
    for process in processes:
        process.kill()
        process.wait()


def is_asking(process):
    return any("1) " in line for line in process.stdout)


def test_games_that_begin_together_get_a_file_each(start):
    games = [start(f"tic-tac-toe --players {name},Zed") for name in "ABCD"]
    assert all(map(is_asking, games))
    for game in games:
        game.communicate("b2\nquit\n")
    names = [f"tic-tac-toe-{number}.trace" for number in (1, 2, 3, 4)]
    assert sorted(os.listdir()) == ["other.trace", *names]
    assert {re.search(r"(\w) mark: b2", read(name))[1] for name in names} == set("ABCD")


def test_an_open_game_is_refused_until_its_program_ends_even_by_a_crash(start):
    put("game tic-tac-toe\nplayers Ann, Ben\n")
    both = [start("--resume x.trace"), start(f"--resume {Path('x.trace').resolve()}")]
    second, first = sorted(both, key=is_asking)
    assert second.wait() == 2 and "is open in another" in second.stderr.read()
    refused("replay x.trace --trace x.trace", "is open in another")
    first.kill()
    first.wait()
    assert cli("play --resume x.trace", input="b2\n").exit_code == 0
    assert "Ann mark: b2" in read() and sorted(os.listdir()) == ["other.trace", "x.trace"]


def test_what_an_editor_saves_during_a_game_is_kept(start):
    game = start("tic-tac-toe --trace x.trace")
    assert is_asking(game)
    put(edited := "# Ben's birthday\n" + read())
    assert "Something else has changed x.trace" in game.communicate("b2\n")[1]
    assert (game.returncode, read()) == (2, edited)


def test_people_can_play_without_a_cache_folder(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("other.trace").resolve()))
    assert "mark: b2" in played("tic-tac-toe", "b2\n")
