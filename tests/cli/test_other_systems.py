"""What Windows and other locales need. Where this is no Windows, its name stands in for it."""

import os
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

import ruleplay
from ruleplay.cli import output, shell, workers
from ruleplay.diagnostics.report import printable
from ruleplay.runtime import transcript
from tests.helpers import run_cli


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def in_cp1252(*arguments, typed=""):
    call = [sys.executable, "-m", "ruleplay.cli", *arguments]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run(call, env=environment, input=typed.encode(), capture_output=True)


def test_redirected_output_is_a_trace_in_any_locale():
    Path("t.trace").write_bytes(in_cp1252("run", "pig", "--players", "Zoë,龍").stdout)
    assert ruleplay.replay("t.trace").play.game.players == ("Zoë", "龍")
    assert "Zoë".encode() in in_cp1252("run", "pig", "--players", "Zoë,Zoë").stderr


def test_piped_input_is_utf8_in_any_locale():
    rules = 'game "G"\nplayers 1\nkind C: grün, rot\nturn:\n  pick: active chooses c from C\n'
    Path("g.rules").write_text(rules, encoding="utf-8")
    in_cp1252("play", "g.rules", typed="\ufeffgrün\n")
    assert "pick: grün" in Path("g-1.trace").read_text(encoding="utf-8")


def test_paths_are_written_with_slashes_and_read_with_either(monkeypatch):
    Path("ours").mkdir()
    Path("ours/base.rules").write_text("extends pig\nset target = 9\n")
    Path("more.rules").write_text('extends "ours\\\\base.rules"\n')
    typed = 'game pig\nwith "ours\\\\base.rules"\n'
    play = ruleplay.replay(typed).play
    assert play.game.options["target"] == ruleplay.load("more.rules").options["target"] == 9
    carrying = play.trace().replace('with "base', 'with "ours\\\\base')
    assert ruleplay.replay(carrying).divergence is None
    monkeypatch.setattr(transcript, "PurePath", PureWindowsPath)
    play.game.stack[1].source.name = "ours\\base.rules"
    assert 'with "ours/base.rules"' in transcript.trace_text(play)


@pytest.mark.parametrize(
    ("word", "posix", "cmd", "powershell"),
    [
        ("pig-1.trace", "pig-1.trace", "pig-1.trace", "pig-1.trace"),
        (r"a\b.rules", r"'a\b.rules'", r"a\b.rules", r"a\b.rules"),
        ("my game", "'my game'", '"my game"', '"my game"'),
        ("Ann,Ben", "Ann,Ben", '"Ann,Ben"', '"Ann,Ben"'),
        ("Q&A", "'Q&A'", '"Q&A"', '"Q&A"'),
        ("$5", "'$5'", '"$5"', "'$5'"),
    ],
)
def test_a_suggested_command_is_quoted_for_the_shell(monkeypatch, word, posix, cmd, powershell):
    def quoted(platform, **environment):
        monkeypatch.setattr(shell, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(shell, "os", SimpleNamespace(environ=environment))
        return shell.command_line(word).removeprefix("ruleplay ")

    assert (quoted("linux"), quoted("win32", PROMPT="$P$G")) == (posix, cmd)
    assert quoted("win32") == powershell


@pytest.mark.parametrize(("native", "expected"), [(False, 61), (True, 64)])
def test_windows_gets_at_most_61_processes(monkeypatch, native, expected):
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32", stderr=sys.stderr))
    with workers.Staff(64).crew(100, native) as crew:
        assert crew.workers == expected


def test_the_windows_console_is_switched_to_escape_sequences(monkeypatch):
    calls = []
    colorama = SimpleNamespace(just_fix_windows_console=lambda: calls.append("switched"))
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    monkeypatch.setattr(output, "sys", SimpleNamespace(platform="win32", stdout=None, stderr=None))
    output.prepare_streams()
    assert calls == ["switched"]


def test_a_line_break_in_a_refused_name_is_shown_as_one():
    assert printable("a\r\nb\x0b") == "a\\r\\nb\\u000b"
    Path("t.trace").write_text('game pig\nplayers "A\\nB", C\n')
    assert '"A\\nB" cannot be' in run_cli("replay", "t.trace").stderr
    assert '"A\\nB" cannot be' in run_cli("run", "pig", "--players", "A\nB,C").stderr
