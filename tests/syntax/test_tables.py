"""The parser's cache only saves time."""

import marshal
import subprocess
import sys
from pathlib import Path

import pytest

from ruleplay.syntax import tables

SOUND = tables._packed()


@pytest.fixture
def made(tmp_path, monkeypatch):
    """Notes each time that the tables are made afresh, with the cache in a folder of its own."""
    times = []
    monkeypatch.setattr(tables, "user_cache_path", lambda name: tmp_path / "cache" / name)
    monkeypatch.setattr(tables, "_from_lark", lambda: times.append(1) or marshal.loads(SOUND))
    return times


def assert_sound():
    assert marshal.loads(tables._packed()) == marshal.loads(SOUND)


def test_a_missing_cache_is_made_once(made):
    assert_sound()
    assert_sound()
    assert len(made) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: b"\0" * 4,
        lambda content: content[: len(content) // 2],
        lambda content: content[:999] + bytes([content[999] ^ 1]) + content[1000:],
    ],
)
def test_a_damaged_cache_is_made_again(made, damage, tmp_path):
    assert_sound()
    (path,) = (tmp_path / "cache/ruleplay").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert_sound()
    assert_sound()
    assert len(made) == 2


def test_a_read_only_cache_folder(made, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    assert_sound()
    assert_sound()
    assert len(made) == 2


def test_a_file_in_place_of_the_cache_folder(made, tmp_path):
    (tmp_path / "cache").write_text("mine")
    assert_sound()
    assert (tmp_path / "cache").read_text() == "mine"


def test_no_home_folder(made, monkeypatch):
    def homeless(_name):
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.setattr(tables, "user_cache_path", homeless)
    assert_sound()


def test_a_changed_grammar_does_not_use_the_old_tables(made, monkeypatch):
    assert_sound()
    text = tables.grammar()
    monkeypatch.setattr(tables, "grammar", lambda: text + "\n")
    assert_sound()
    assert len(made) == 2


def test_a_command_works_from_an_empty_cache_and_then_without_lark(tmp_path, monkeypatch):
    for name in ("XDG_CACHE_HOME", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    command = [sys.executable, "-X", "importtime", "-m", "ruleplay.cli", "check", "pig"]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert first.stdout == second.stdout == "pig: ok\n"
    assert " lark\n" in first.stderr
    assert not any(f" {heavy}\n" in second.stderr for heavy in ("lark", "numpy", "llvmlite"))
