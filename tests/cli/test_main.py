"""What holds for every command: one JSON document, no traceback, and no file lost."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import RULESETS, run_cli


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("my.rules", "my.txt"):
        shutil.copy(RULESETS / "pig" / "pig.rules", name)
    assert run_cli("run", "my.rules", "--seed", 1, "--trace", "my.trace").exit_code == 0


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


def real_command(line):
    """In a process of its own, with the shell's redirections."""
    command = f'"$0" -m ruleplay.cli {line}'
    return subprocess.run(["sh", "-c", command, sys.executable], capture_output=True, text=True)


@pytest.mark.parametrize(
    "line",
    [
        "run my.rules --trace my.rules",
        "run my.txt --trace my.txt",
        "run pig --trace my.rules",
        "run --from my.trace --turn 1 --trace my.trace",
        "simulate my.rules --games 5 --csv my.rules",
        "simulate my.txt --games 5 --html my.txt",
        "simulate --from my.trace --games 5 --html my.trace",
        "compare my.txt pig --games 5 --csv my.txt",
        "compare pig --vary target --games 5 --csv my.trace",
        "replay my.trace --rules my.txt --trace my.txt",
        "replay my.trace --rules my.txt --html my.txt",
        "play pig --trace new.rules",
    ],
)
def test_no_output_replaces_an_input_or_a_file_of_another_sort(line):
    before = contents()
    result = run_cli(*line.split())
    assert (result.exit_code, contents()) == (2, before)
    assert "unwritable-file" in result.stderr


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="root may write any file")
def test_a_write_protected_file_is_not_replaced():
    Path("my.trace").chmod(0o444)
    before = contents()
    result = run_cli("run", "pig", "--trace", "my.trace")
    assert (result.exit_code, contents()) == (2, before)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("run", "Missing argument"),
        ("run pig --seed x", "not a valid integer."),
        ("run pig --set target", "option=value"),
        ("check pig --depe", "--depe"),
        ("simulate pig --games 0", "--games"),
        ("compare pig", "second GAME"),
        ("replay my.trace my.trace --turn 1", "single trace"),
    ],
)
def test_a_mistake_in_the_flags_gives_a_document_too(line, said):
    result = run_cli(*line.split(), "--json")
    (found,) = json.loads(result.stdout)["diagnostics"]
    assert (result.exit_code, found["code"]) == (2, "bad-request")
    assert said in found["message"]


@pytest.mark.parametrize(
    "line",
    ["run pig --trace {}", "simulate pig --games 5 --csv {}", "book pig -o {}", "replay {}"],
)
@pytest.mark.parametrize("name", ["loop", "x" * 300], ids=["loop", "long"])
def test_a_name_that_the_system_refuses(line, name):
    Path("loop").symlink_to("loop")
    result = run_cli(*line.format(name).split())
    assert result.exit_code == 2 and name in result.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("flags", ["", "--json"])
def test_a_full_disk_under_standard_output(flags):
    done = real_command(f"run pig {flags} > /dev/full")
    assert done.returncode == 2
    assert "No space left" in done.stderr and "Traceback" not in done.stderr


def test_without_a_standard_output_the_trace_is_still_recorded():
    done = real_command("run my.rules --seed 1 --trace again.trace >&-")
    assert (done.returncode, done.stderr) == (0, "")
    assert Path("again.trace").read_text() == Path("my.trace").read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_rule_file_whose_name_is_not_utf8_can_be_recorded():
    name = os.fsdecode(b"sp\xe4t.rules")
    shutil.copy("my.rules", name)
    assert run_cli("run", name, "--trace", "late.trace").exit_code == 0
    assert run_cli("replay", "late.trace").exit_code == 0


def test_a_near_miss_of_a_rule_file_is_pointed_to_it():
    run_cli("new", "ours")
    assert 'Did you mean "ours/ours.rules"?' in run_cli("check", "ours").stderr
    assert 'Did you mean "my.rules"?' in run_cli("check", "my").stderr
    Path("ours/more.rules").write_text('extends "my.rules"\n')
    assert "own folder, which is ours." in run_cli("check", "ours/more.rules").stderr


def test_a_house_rule_without_extends_is_told_so():
    Path("short.rules").write_text("set target = 20\n")
    assert "does not say which game" in run_cli("run", "pig", "--with", "short.rules").stderr
