"""`ruleplay replay`."""

import json

import pytest

from ruleplay.analysis import odds
from tests.helpers import run_cli
from tests.traces.games import CARDS, JOHANNA, THREE_RULES, body, saved

HEAD_START = """
game safiras
players Ann, Ben
given Ann.dragon = field 16
roll colour_die: blue
roll number_die: 1
Ann keep: colour_die
roll number_die: 1
roll colour_die: red
Ben keep: number_die
roll colour_die: orange
roll number_die: 2
Ann keep: number_die
"""
COIN = """
game "Coin"
players 2
die die: 1 to 6
option needed: 1 to 6 = 6
each player has points: 0 to 9
turn:
  roll die
  if die >= needed: active.points += 1
  if active.points is 2: active wins
"""
OTHER_ROUTE = ("--set", "head_start_route=number_die")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def document(*arguments, status):
    result = run_cli("replay", *arguments, "--json")
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def test_a_sound_trace(folder):
    saved(folder, "x.trace", JOHANNA)
    result = run_cli("replay", "x.trace")
    assert (result.exit_code, result.output) == (
        0,
        "x.trace follows the rules. The game is unfinished after 2 turns.\n",
    )
    expected = {"ok": True, "finished": False, "winners": [], "turns": 2, "divergence": None}
    assert document("x.trace", status=0).items() >= expected.items()


def test_what_run_records_replays_to_the_same_result():
    ran = json.loads(run_cli("run", "safiras", "--seed", 8, "--trace", "x.trace", "--json").stdout)
    found = document("x.trace", status=0)
    assert (found["finished"], found["winners"], found["turns"]) == (
        True,
        ran["winners"],
        ran["turns"],
    )


def test_a_refusal_has_the_rules_sentence_and_the_legal_choices(folder):
    saved(folder, "stones.rules", THREE_RULES)
    saved(folder, "x.trace", 'game "stones.rules"\nplayers Ann, Ben\nroll die: 3\nAnn take: 3\n')
    result = run_cli("replay", "x.trace")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.splitlines()[:7] == [
        "error[illegal-move]: Ann cannot take: 3.",
        "  --> x.trace:4:11",
        "   |",
        " 4 | Ann take: 3",
        "   |           ^",
        "because: You may not take as many as you rolled. (stones.rules:22)",
        "help: Here Ann can take: 1, 2, 4 or 6.",
    ]
    expected = {"kind": "illegal", "line": 4, "message": "Ann cannot take: 3."}
    assert document("x.trace", status=1)["divergence"].items() >= expected.items()


def test_rejudging_shows_both_outcomes_and_where_it_can_no_longer_follow(folder):
    """As played Ann is on the tri-colour field B1, where she may not keep the number die."""
    saved(
        folder,
        "x.trace",
        HEAD_START.replace("Ann, Ben", "Ann, Ben\nset head_start_route = number_die"),
    )
    result = run_cli("replay", "x.trace", "--set", "head_start_route=same_die", "--no-odds")
    assert result.exit_code == 1
    for piece in (
        "x.trace goes another way with head_start_route = same_die, from line 7 in turn 1.",
        "As played: Ann.dragon: 17 -> 20 via 18, 19",
        "Re-judged: Ann.dragon: 17 -> B1 via 18, 19",
        "in event head_start:",
        "Re-judged: The trace can no longer be followed at line 13, in turn 3.",
        "because: On a tri-colour field you must keep the colour die.",
    ):
        assert piece in result.output


def test_an_untouched_trace_is_reported_as_the_same(folder):
    saved(folder, "x.trace", JOHANNA)
    result = run_cli("replay", "x.trace", *OTHER_ROUTE)
    assert result.exit_code == 0
    assert result.output.startswith("x.trace is the same with head_start_route = number_die.")


def chance_of_first(p, mine, theirs):
    """Of the player to roll, when each needs so many more points and scores with chance p."""
    if not theirs:
        return 0
    after_mine = 1 if mine == 1 else 1 - chance_of_first(p, theirs, mine - 1)
    after_theirs = chance_of_first(p, mine, theirs - 1)
    return (p * after_mine + (1 - p) * p * after_theirs) / (1 - (1 - p) ** 2)


@pytest.fixture
def coin(folder):
    saved(folder, "coin.rules", COIN)
    saved(folder, "x.trace", 'game "coin.rules"\nplayers Ann, Ben\nroll die: 5\nroll die: 1\n')
    return {
        "recorded": 1 - chance_of_first(1 / 6, 2, 2),
        "other": 1 - chance_of_first(1 / 3, 2, 1),
        "stop": chance_of_first(1 / 3, 1, 2),
    }


def test_the_odds_are_exact_where_the_game_is_small(coin):
    found = document("x.trace", "--set", "needed=5", status=1)
    assert found["parting"]["other"]["text"] == "Ann.points: 0 -> 1"
    assert {key: one["wins"][0] for key, one in found["odds"].items()} == pytest.approx(coin)
    assert {one["method"] for one in found["odds"].values()} == {"exact"}


def test_the_odds_are_simulated_where_it_is_large_and_say_so(coin, monkeypatch):
    monkeypatch.setattr(odds, "QUICK_STATES", 1)
    found = document("x.trace", "--set", "needed=5", status=1)["odds"]
    for key, one in found.items():
        assert one["method"] == "simulated"
        assert one["wins"][0] == pytest.approx(coin[key], abs=2 * one["margin"])
    assert "from 2,000 games" in run_cli("replay", "x.trace", "--set", "needed=5").output


def test_a_folder_says_which_games_a_change_touches(folder):
    (folder / "games" / "old").mkdir(parents=True)
    saved(folder, "games/a.trace", JOHANNA)
    saved(folder, "games/b.trace", "\n".join(HEAD_START.splitlines()[:7]))
    saved(folder, "games/notes.txt", "not a trace")
    saved(folder, "games/old/c.trace", JOHANNA.replace("number_die: 3", "number_die: 7"))
    saved(folder, "games/old/d.trace", "roll roll roll")
    found = document("games", *OTHER_ROUTE, status=1)
    assert [one["status"] for one in found["traces"]] == ["same", "touched", "wrong", "error"]
    lines = run_cli("replay", "games", *OTHER_ROUTE).output.splitlines()
    assert lines[1].startswith("touched  games/b.trace: line 6, turn 1, event head_start.")
    assert lines[-1] == "4 traces: 1 error, 1 same, 1 touched, 1 wrong."
    assert document("games/a.trace", "games/b.trace", status=0)["counts"] == {"ok": 2}


def test_the_full_trace_is_written_back_in_place(folder):
    path = saved(
        folder, "x.trace", HEAD_START.split("roll number_die: 1\nroll colour")[0] + "# Tea."
    )
    assert run_cli("replay", "x.trace", "--trace", "x.trace").exit_code == 0
    full = path.read_text(encoding="utf-8")
    for piece in ("turn 1: Ann", "Ann give: Ben", "17 -> B1", "# Tea.", 'file "safiras.rules":'):
        assert piece in full
    assert document("x.trace", status=0)["turns"] == 2


@pytest.mark.parametrize(
    ("trace", "flags"),
    [
        (JOHANNA.replace("number_die: 3", "number_die: 7"), ()),
        (HEAD_START, (*OTHER_ROUTE, "--no-odds")),
        (JOHANNA, ("--as", "Markus")),
    ],
)
def test_a_trace_is_never_replaced_by_one_that_says_less(folder, trace, flags):
    path = saved(folder, "x.trace", trace)
    before = path.read_bytes()
    assert run_cli("replay", "x.trace", "--trace", "./x.trace", *flags).exit_code
    assert path.read_bytes() == before


def test_the_other_course_is_a_trace_of_its_own(folder):
    saved(folder, "x.trace", HEAD_START)
    run_cli("replay", "x.trace", *OTHER_ROUTE, "--no-odds", "--trace", "y.trace")
    assert document("y.trace", "--turn", 1, status=0)["position"]["Ann.dragon"] == 20


def test_the_position_after_any_turn(folder):
    saved(folder, "x.trace", JOHANNA)
    places = [document("x.trace", "--turn", turn, status=0)["position"] for turn in (0, 1, "last")]
    assert [place["Markus.dragon"] for place in places] == ["start", 3, "A1"]
    assert "(M) Markus   dragon 3" in run_cli("replay", "x.trace", "--turn", 1).output
    beyond = run_cli("replay", "x.trace", "--turn", 3)
    assert (beyond.exit_code, "from 0 to 2" in beyond.stderr) == (2, True)


@pytest.mark.parametrize(
    "flags",
    [
        (),
        ("--json", "--turn", "last"),
        ("--turn", "last"),
        ("--trace", "view.trace"),
        ("--with", "sweep.rules"),
        ("--with", "sweep.rules", "--json"),
    ],
)
@pytest.mark.parametrize("ending", ["", "Ben lay: two\n"])
def test_what_a_player_saw_does_not_depend_on_the_others_secrets(folder, flags, ending):
    saved(folder, "cards.rules", CARDS)
    sweep = """
        extends "cards.rules"
        add phase sweeping after playing:
          remove last(after(active).hand) from after(active).hand
        """
    saved(folder, "sweep.rules", sweep)
    seen = []
    for card in ("six", "seven"):
        deals = zip(["Ann"] * 2 + ["Ben"] * 2, ["two", "three", "four", card], strict=True)
        lines = "".join(f"deal {name}.hand: {dealt}\n" for name, dealt in deals)
        header = f'game "cards.rules"\nplayers Ann, Ben\n# Ben has the {card}.\n'
        saved(folder, "x.trace", f"{header}{lines}Ann lay: two\n{ending}")
        result = run_cli("replay", "x.trace", "--as", "Ann", *flags)
        assert result.output and (result.exit_code == 2) == bool(ending and "--with" in flags)
        seen.append((result.output, [path.read_text() for path in folder.glob("view.trace")]))
    assert seen[0] == seen[1]


def test_as_prints_the_trace_with_what_was_hidden_marked():
    run_cli("run", "kuhn-poker", "--players", "Ann,Ben", "--seed", 1, "--trace", "x.trace")
    seen = run_cli("replay", "x.trace", "--as", "Ben").stdout
    assert "seen by Ben\n" in seen and "deal Ann.card: ?\n" in seen
    assert "seed" not in seen and seen == body(seen)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["gone.trace"], "cannot be read"),
        (["empty"], "no .trace file"),
        (["x.trace", "x.trace", "--as", "Markus"], "needs a single trace"),
        (["x.trace", "--as", "Marcus"], 'Did you mean "Markus"?'),
        (["x.trace", "--turn", "-1"], "from 0 on"),
        (["x.trace", "--set", "head_start=1"], 'no option called "head_start"'),
        (["x.trace", "--with", "nothing"], "no game or file"),
        (["x.trace", "--players", "3"], "keeps its players"),
        (["x.trace", "--trace", "my.rules"], "Call it my.trace"),
        (["x.trace", "--trace", "out", "--html", "out"], "the same file"),
        (["x.trace", "--trace", "empty"], "not an ordinary file"),
    ],
)
def test_wrong_usage(folder, arguments, said):
    saved(folder, "x.trace", JOHANNA)
    (folder / "empty").mkdir()
    result = run_cli("replay", *arguments)
    assert (result.exit_code, said in result.stderr) == (2, True), result.output
