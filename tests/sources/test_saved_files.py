"""Files as people save them, and files from strangers."""

import json
import re
import unicodedata

import pytest
from wcwidth import wcswidth

from ruleplay import RuleplayError, load, replay
from ruleplay.diagnostics.spans import Source
from ruleplay.syntax.parser import parse_rules, parse_trace
from tests.helpers import run_cli

RULES = """\
game "Würfel"
  "Wer zuerst eine 6 würfelt, gewinnt."
players 2
die Würfel: 1 to 6
each player has café: 0 to 99

turn:
  phase rolling:
    roll Würfel
    active.café += Würfel
    if Würfel is 6:
      active wins
"""
TRACE = """\
game "dice.rules"
players Zoë, Ben

turn 1: Zoë
  roll Würfel: 2
    Zoë.café: 0 -> 2
turn 2: Ben
  roll Würfel: 6
"""


def mixed_ends(text):
    return "".join(line + ("\r\n", "\n")[n % 2] for n, line in enumerate(text.splitlines()))


HABITS = {
    "plain": lambda text: text,
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed line ends": mixed_ends,
    "tabs": lambda text: re.sub("(?m)^ +", lambda m: "\t" * (len(m[0]) // 2), text),
    "four spaces": lambda text: text.replace("  ", "    "),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n"),
    "lines of spaces": lambda text: text.replace("\n", "\n   \n\t\n"),
    "comments at the margin": lambda text: text.replace("\n", "\n# a note\n"),
    "deeper comments": lambda text: text.replace("\n", "\n           # it's (a) \"note\n"),
    "no last newline": str.rstrip,
    "a last comment without a newline": lambda text: text + "  # the end",
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "no-break spaces": lambda text: re.sub(r'"[^"]*"| ', lambda m: m[0].strip(" ") or "\xa0", text),
    "some no-break spaces": lambda text: text.replace("  roll", " \xa0roll"),
}
each_habit = pytest.mark.parametrize("habit", HABITS.values(), ids=HABITS)


def save(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def problems(parse, text):
    with pytest.raises(RuleplayError) as raised:
        parse(Source("x", text))
    return raised.value.diagnostics


@each_habit
def test_a_rule_file_parses_the_same_and_one_trace_replays_on_it(habit, tmp_path):
    path = save(tmp_path / "dice.rules", habit(RULES))
    assert repr(load(path).stack[0].tree) == repr(parse_rules(Source("x", RULES)))
    found = replay(save(tmp_path / "x.trace", TRACE))
    assert (found.divergence, found.play.result.winners) == (None, (1,))


@each_habit
def test_a_trace_replays_the_same(habit, tmp_path):
    save(tmp_path / "dice.rules", RULES)
    found = replay(save(tmp_path / "x.trace", habit(TRACE)))
    assert found.divergence is None
    assert found.play.values() == {"Zoë.café": 2, "Ben.café": 6}


@each_habit
def test_a_recorded_trace_survives_being_saved_again(habit, tmp_path):
    path = tmp_path / "x.trace"
    ran = run_cli("run", save(tmp_path / "d.rules", RULES), "--seed=3", "--json", "--trace", path)
    found = replay(save(path, habit(path.read_text(encoding="utf-8"))))
    assert found.divergence is None
    assert list(found.play.result.winners) == json.loads(ran.stdout)["winners"]


@pytest.mark.parametrize(("command", "text"), [("check", RULES), ("replay", TRACE)])
@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_another_encoding_is_named_with_the_way_out(command, text, encoding, tmp_path):
    result = run_cli(command, save(tmp_path / "x", text, encoding))
    assert result.exit_code == 2
    assert "error[not-utf8]" in result.stderr
    assert '"Save as" with the encoding UTF-8' in result.stderr


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_its_mark_reads_the_same_and_fmt_keeps_every_letter(encoding, tmp_path):
    def marked(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    rules = save(tmp_path / "dice.rules", marked(RULES + "# 🎲\n"), encoding)
    found = replay(save(tmp_path / "x.trace", marked(TRACE), encoding))
    assert found.play.values() == {"Zoë.café": 2, "Ben.café": 6}
    plain = save(tmp_path / "plain.rules", RULES + "# 🎲\n")
    assert run_cli("fmt", rules, plain).exit_code == 0
    assert rules.read_bytes() == plain.read_bytes()


def test_utf16_that_is_cut_short_is_refused_at_its_line(tmp_path):
    (tmp_path / "x").write_bytes(TRACE.encode("utf-16")[:-1])
    assert "from line 8 on" in run_cli("replay", tmp_path / "x").stderr


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("command", ["check", "fmt", "replay"])
def test_wide_text_without_a_known_mark_is_refused_and_kept(command, encoding, tmp_path):
    text = "# A note\ngame pig\n"
    path = save(tmp_path / "x", text, encoding)
    result = run_cli(command, path)
    assert result.exit_code and "U+0000" in result.stderr
    assert path.read_bytes() == text.encode(encoding)


@pytest.mark.parametrize(("parse", "text"), [(parse_rules, RULES), (parse_trace, TRACE)])
@pytest.mark.parametrize(
    ("habit", "cause"),
    [
        (lambda text: re.sub('"(.*)"', "\u201c\\1\u201d", text), "curly quote"),
        (lambda text: re.sub('"(.*)"', "\u201e\\1\u201c", text), "curly quote"),
        (lambda text: text.replace("players", "Players"), "small letters"),
        (lambda text: text.replace("players", "\u200bplayers"), "zero width space"),
        (lambda text: text.replace("\nplayers", "\n\ufeffplayers"), "zero width no-break space"),
        (lambda text: text + "\x1a", "U+001A"),
        (lambda text: "{\\rtf1\\ansi\n" + text.replace("\n", "\\\n") + "}", "rich text"),
    ],
)
def test_what_cannot_be_read_gets_one_message_that_names_the_cause(parse, text, habit, cause):
    (found,) = problems(parse, habit(text))
    assert cause in found.message


@pytest.mark.parametrize(
    "text",
    [
        "",
        "#",
        "\n",
        " ",
        "\ufeff",
        '"',
        "(",
        ")",
        "turn:",
        "turn:\n  if yes:",
        "turn:\n  if x:\n    ",
    ],
)
@pytest.mark.parametrize("command", ["check", "replay"])
def test_a_file_with_next_to_nothing_has_errors_within_it(text, command, tmp_path):
    result = run_cli(command, save(tmp_path / "x", text), "--json")
    assert result.exit_code == 1
    lines = text.removeprefix("\ufeff").split("\n")
    for found in json.loads(result.stdout)["diagnostics"]:
        assert 1 <= found["line"] <= len(lines)
        assert 1 <= found["column"] <= len(lines[found["line"] - 1]) + 1


@pytest.mark.parametrize(
    "before", ["\tlet x =\t", "  let 龍の数 = ", "  let n\u0303x\u0329 = ", '  if "🎲": ']
)
def test_the_caret_lines_up(before):
    (found,) = problems(parse_rules, f"turn:\n{before}$ 1\n")
    source, marks = str(found).split("\n")[3:5]
    assert wcswidth(source[: source.index("$")]) == marks.index("^")


@pytest.mark.parametrize("margins", [("  ", "\t"), ("\t", "    "), (" \t", "\t ")])
def test_tabs_mixed_with_spaces_have_their_own_message(margins):
    (found,) = problems(parse_rules, "turn:\n{}roll die\n{}active wins\n".format(*margins) * 2)
    assert (found.span.line, found.message[:31]) == (3, "This line mixes tabs and spaces")


def test_colour_is_for_terminals_only(tmp_path):
    path = save(tmp_path / "x.rules", "turn")
    assert "\x1b[" in run_cli("check", path, color=True).stderr
    assert "\x1b" not in run_cli("check", path).stderr


CONTROLS = "\x1b]0;title\x07\x9b2J\x08\u202e"
UNSAFE = re.compile("[\x07\x08\x9b\u202e]|\x1b(?!\\[[0-9;]*m)")
LOUD = f"""\
game "G{CONTROLS}"
  "About\\u001b[2J{CONTROLS}"
players 2 # {CONTROLS}
option most: 1 to 3 = 2
  "How many{CONTROLS}"
board road:
  track 1 to 3
look 1: symbol = "\x9b2J\x07"
turn:
  "Take{CONTROLS}"
  take: active chooses amount from 1 to 3
  active wins
rule modest for take:
  "Too many{CONTROLS}"
  must amount <= most
variant plain:
  "Plain{CONTROLS}"
example "Fails{CONTROLS}":
  Player1 take: 3 # {CONTROLS}
"""


@pytest.mark.parametrize(
    "arguments",
    [
        "check loud.rules --deep --games=5",
        "check broken.rules",
        "list loud.rules",
        "test loud.rules --coverage",
        "run loud.rules",
        "play loud.rules",
        "solve loud.rules --play=random",
        "simulate loud.rules --games=5 --engine=python --workers=1",
        "compare loud.rules --vary=most --games=5 --engine=python --workers=1",
        "replay refused.trace",
        "replay named.trace",
        "replay missing.trace",
    ],
)
def test_control_characters_never_reach_the_terminal(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "loud.rules", LOUD)
    save(tmp_path / "broken.rules", LOUD + f"turn {CONTROLS}\n")
    save(tmp_path / "refused.trace", f'game "loud.rules"\nPlayer1 take: 3 # {CONTROLS}\n')
    save(tmp_path / "named.trace", f'game "loud.rules"\nplayers "A{CONTROLS}", B\n')
    save(tmp_path / "missing.trace", f'game "{CONTROLS}"\n')
    result = run_cli(*arguments.split(), color=True, input="3\nrules\nhelp\n1\n")
    assert result.output.strip() and "Usage:" not in result.output
    assert not UNSAFE.search(result.output)


def test_python_in_a_rule_file_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "'); open('made', 'w'); ('{0.__class__} {{ 7 * 7 }}"
    text = RULES.replace("Wer zuerst", code).replace("café", "__import__").replace("Würfel", "exec")
    save(tmp_path / "x.rules", text)
    for command in ("check", "run", "test"):
        assert run_cli(command, "x.rules").exit_code == 0
    assert code in run_cli("list", "x.rules").output.replace("\n", " ")
    assert [path.name for path in tmp_path.iterdir()] == ["x.rules"]


def test_a_recorded_trace_reads_no_file_but_itself(tmp_path, monkeypatch):
    save(tmp_path / "base.rules", RULES)
    house = save(tmp_path / "house.rules", 'extends "base.rules"\nreplace players 2 to 3\n')
    assert run_cli("run", house, "--trace", tmp_path / "x.trace").exit_code == 0
    read, real = [], type(tmp_path).open
    monkeypatch.setattr(
        type(tmp_path), "open", lambda path, *a, **k: read.append(path.name) or real(path, *a, **k)
    )
    assert replay(tmp_path / "x.trace").divergence is None
    assert read == ["x.trace"]
