"""`ruleplay play` through a pseudo-terminal."""

import os
import random
import re
import signal
import subprocess
import sys
import time
import zlib

import pexpect
import pytest

import ruleplay
from tests.traces.games import CARDS, saved

WIPE = "\x1b[H\x1b[2J\x1b[3J"
OVER = "The game is saved in"
PROMPT = re.compile(rf"\n(?:Ann|Ben|roll) \w+: $|press Enter[. a-z]+$|{OVER}")


def spawn(folder, *arguments, **environment):
    child = pexpect.spawn(
        sys.executable,
        ["-m", "ruleplay.cli", "play", *map(str, arguments)],
        cwd=folder,
        env={
            **os.environ,
            "TERM": "xterm-256color",
            "COLORTERM": "",
            "NO_COLOR": "",
            **environment,
        },
        encoding="utf-8",
        timeout=120,
        dimensions=(30, 100),
    )
    child.delaybeforesend = None
    child.ptyproc.delayafterclose = 0
    return child


def screen_until_prompt(child):
    child.expect(PROMPT)
    return child.before + child.after


def answer_to(screen, trace):
    """A person whose choice depends on nothing but the game so far."""
    if "press Enter" in screen[-30:]:
        return ""
    menu = re.sub("\x1b\\[[0-9;]*m", "", screen).rpartition("\r\n\r\n")[2]
    numbers = re.findall(r"(?<= )(\d+)\) ", menu) or "123456"
    return numbers[zlib.crc32(trace.read_bytes()) % len(numbers)]


def play_through(folder, arguments, kills=(), seed=0):
    """Stops the program around each of those answers, and resumes. Gives the trace and how many
    answers there were."""
    folder.mkdir()
    trace, draw, answers = folder / "x.trace", random.Random(seed), 0
    child = spawn(folder, *arguments, "--trace", trace.name)
    while OVER not in (screen := screen_until_prompt(child)):
        answers += 1
        if answers not in kills or draw.random() < 0.7:
            child.sendline(answer_to(screen, trace))
        if answers in kills:
            time.sleep(draw.random() / 200)
            child.kill(draw.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGHUP]))
            assert "Traceback" not in child.read()
            child.close()
            assert ruleplay.replay(trace).divergence is None
            child = spawn(folder, "--resume", trace.name)
    child.expect(pexpect.EOF)
    child.wait()
    child.close()
    assert child.exitstatus == 0
    return trace.read_bytes(), answers


slow = pytest.mark.slow
GAMES = [
    pytest.param(["pig", "--set", "target=30", "--bots", "human,random"], 4, id="against a bot"),
    pytest.param(["safiras", "--real-dice", "--bots", "random,human"], 3, id="real dice"),
    pytest.param(["kuhn-poker"], 2, id="secrets"),
    pytest.param(["four-in-a-row", "--bots", "mcts:50"], 2, id="against a search"),
    pytest.param(["colour-capers", "--set", "prices=0,0,0,0,0,0"], 12, id="capers", marks=slow),
    pytest.param(["ludo", "--with", "barriers", "--bots", "mcts:20"], 8, id="ludo", marks=slow),
    pytest.param(["mau-mau", "--bots", "mcts:20"], 3, id="hands of cards", marks=slow),
]


@pytest.mark.parametrize(("game", "kills"), GAMES)
def test_a_game_that_is_killed_and_resumed_ends_as_the_unbroken_one(tmp_path, game, kills):
    arguments = [*game, "--players", "Ann,Ben", "--seed", 11]
    unbroken, answers = play_through(tmp_path / "unbroken", arguments)
    points = random.Random(game[0]).sample(range(1, answers), kills)
    assert play_through(tmp_path / "broken", arguments, points, seed=kills)[0] == unbroken


def test_ctrl_c_says_how_to_go_on(tmp_path):
    child = spawn(tmp_path, "tic-tac-toe", "--players", "Ann,Ben")
    assert "\x1b[48;5;" in screen_until_prompt(child)
    child.sendline("b2")
    screen_until_prompt(child)
    child.sendintr()
    assert "ruleplay play --resume tic-tac-toe-1.trace" in child.read()
    assert child.wait() == 130
    child.close()
    assert ruleplay.replay(tmp_path / "tic-tac-toe-1.trace").play.values()["Ann.marks"] == {"b2"}


def test_without_any_input_the_game_is_saved_and_stops(tmp_path):
    command = [sys.executable, "-m", "ruleplay.cli", "play", "tic-tac-toe"]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, preexec_fn=lambda: os.close(0)
    )
    assert (done.returncode, done.stderr, "Saved." in done.stdout) == (0, "", True)


def test_no_color_is_honoured(tmp_path):
    child = spawn(tmp_path, "safiras", "--players", "Ann,Ben", NO_COLOR="1")
    assert "\x1b" not in screen_until_prompt(child)
    child.close(force=True)


def test_a_hand_is_on_the_screen_only_while_its_owner_has_the_keyboard(tmp_path):
    saved(tmp_path, "cards.rules", CARDS)
    hands = {"Ann": ["two", "three"], "Ben": ["six", "seven"]}
    deals = "".join(f"deal {who}.hand: {card}\n" for who in hands for card in hands[who])
    saved(tmp_path, "x.trace", f'game "cards.rules"\nplayers Ann, Ben\n{deals}')
    child, shown = spawn(tmp_path, "--resume", "x.trace"), ""
    for typed, never, now in [
        ("", "three|seven|six", "Only Ann may look"),
        ("two", "seven|six", "three"),
        ("", "three|seven|six", "Only Ben may look"),
        ("undo", "three", "seven"),
        ("", "three|seven|six", "Only Ann may look"),
        ("quit", "seven|six", "three"),
    ]:
        shown = (shown + screen_until_prompt(child)).rpartition(WIPE)[2]
        assert now in shown and not re.search(never, shown)
        child.sendline(typed)
    assert not re.search("three|seven|six", (shown + child.read()).rpartition(WIPE)[2])
    child.close()


def test_a_secret_bid_is_wiped_before_the_other_person_looks(tmp_path):
    rules = """
        game "Auction"
        players 2
        turn:
          bid: active secretly chooses offer from 770 to 779
          bid: after(active) secretly chooses defence from 1, 2
          reveal offer, defence
          active wins
        """
    child = spawn(tmp_path, saved(tmp_path, "a.rules", rules).name, "--players", "Ann,Ben")
    shown = ""
    for typed in ("", "777", ""):
        shown += screen_until_prompt(child)
        child.sendline(typed)
    shown = (shown + screen_until_prompt(child)).rpartition(WIPE)[2]
    assert "Ann chooses the offer in secret." in shown and "777" not in shown
    child.sendline("2")
    assert "Ann's offer is 777" in child.read().rpartition(WIPE)[2]
    child.close()
