"""Safiras against the boards and the exact figures of docs/games/safiras.md."""

import shutil

import pytest

import ruleplay
from tests.helpers import ROOT, run_cli

LETTERS = {"R": "red", "O": "orange", "Y": "yellow", "G": "green", "B": "blue", "V": "violet"}
PLAIN = "R Y G B O V G R B Y V O B O R V G Y V G Y O R B O B V R Y G Y V O G B R R G B Y O V"
SYMBOLS = "R Y G B O V R Y G B O V R G * Y B O V R G Y B O V R Y G B * O V R Y G B"
SHORTCUTS = {"A1": "ROV", "A2": "YGB", "A3": "RYB", "B1": "OGV", "B2": "RYB", "B3": "RGV"}


@pytest.mark.parametrize(
    ("variant", "road", "shortcuts"),
    [("colour-die", PLAIN, {}), ("number-die", PLAIN, {}), ("both-dice", SYMBOLS, SHORTCUTS)],
)
def test_the_board_has_its_colours(variant, road, shortcuts):
    shown = {f"field {number}": letters for number, letters in enumerate(road.split(), 1)}
    shown |= {"start": "", "goal": "*", **shortcuts}
    values = ruleplay.load("safiras", variant=variant).start().values()
    assert {path: value for path, value in values.items() if path.endswith(".colours")} == {
        f"{field}.colours": {LETTERS[letter] for letter in letters.replace("*", "ROYGBV")}
        for field, letters in shown.items()
    }


def prospects(play, known):
    """The first seat's chance, and the turns still to begin. Dragons never go back, so no state
    comes twice on one way through a game."""
    if play.key not in known:
        waiting = play.next
        if waiting is None:
            return float(play.result.winners == (0,)), 0.0
        if isinstance(waiting, ruleplay.Chance):
            branches = zip(waiting.outcomes, waiting.probabilities, strict=True)
        else:
            branches = [(option, 1 / len(waiting.options)) for option in waiting.options]
        wins = turns = 0.0
        for value, probability in branches:
            after = play.copy()
            after.apply(value)
            later_wins, later_turns = prospects(after, known)
            wins += probability * later_wins
            turns += probability * (after.turns - play.turns + later_turns)
        known[play.key] = wins, turns
    return known[play.key]


@pytest.mark.parametrize(
    ("variant", "first_seat_wins", "turns"),
    [
        ("colour-die", 0.534451191, 18.537816110),
        ("number-die", 0.569728726, 22.585328221),
        pytest.param("both-dice", 0.485833965, 8.257708877, marks=pytest.mark.slow),
    ],
)
def test_walking_every_state_gives_the_exact_figures(variant, first_seat_wins, turns):
    play = ruleplay.load("safiras", variant=variant, players=2).start()
    wins, later_turns = prospects(play, {})
    assert wins == pytest.approx(first_seat_wins, abs=1e-8)
    assert play.turns + later_turns == pytest.approx(turns, abs=1e-8)


@pytest.mark.parametrize("variant", ["colour-die", "number-die", "both-dice"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_dragons_share_no_field_but_the_start(variant, players):
    game = ruleplay.load("safiras", variant=variant, players=players)
    for index in range(5):
        play = game.start(seed=1, index=index)
        while play.next:
            play.step()
            values = play.values()
            dragons = [values[f"{name}.dragon"] for name in game.players]
            assert all(field == "start" or dragons.count(field) == 1 for field in dragons)
        assert play.result.winners == (dragons.index("goal"),)


@pytest.mark.parametrize(
    ("chosen", "ends_on"),
    [
        ("slide", {"like_any_other": "field 16", "next_free_field": "field 16"}),
        ("keep_seeking", {"like_any_other": "field 19", "next_free_field": "field 16"}),
    ],
)
def test_a_given_violet_meets_a_taken_six_colour_field(tmp_path, chosen, ends_on):
    examples = "".join(
        f'example "{reading}":\n'
        f"  set taken_colour_field = {chosen}\n"
        f"  set taken_multicolour_field = {reading}\n"
        "  players Johanna, Markus\n"
        "  given Johanna.dragon, Markus.dragon = field 14, field 13\n"
        "  roll colour_die: violet\n"
        "  roll number_die: 1\n"
        "  Johanna keep: number_die\n"
        f"  expect Markus.dragon is {field}\n"
        for reading, field in ends_on.items()
    )
    (tmp_path / "gift.rules").write_text(f"extends safiras\n{examples}")
    result = run_cli("test", str(tmp_path / "gift.rules"))
    assert result.exit_code == 0, result.output


HOUSE_RULES = {
    "no-six-colour": "remove event six_colour\nchange board symbols:\n  15, 30, goal: red",
    "no-tri-colour": "remove rule colour_only\nremove event tri_colour",
    "own-advance": """\
remove option taken_colour_field
replace procedure advance(player: Player, die: Die, sort: Roll):
  move player.dragon by die for 3 steps""",
    "second-gift": """\
add phase again after gift:
  advance(receiver, kept, given)""",
    "planned-gift": """\
replace phase gift:
  plan:
    give: active chooses receiver from opponents
    advance(receiver, first(dice - kept), given)
    must receiver.dragon is not field 9
  otherwise:
    end turn""",
    "own-words": """\
kind Answer: accept, decline, compulsory
add phase asking after gift:
  accept: receiver chooses answer from Answer
  if answer is compulsory: advance(receiver, kept, extra)""",
}


def course(game, house_rule, folder):
    """Where the dragons are after each input of some seeded games under a house rule."""
    path = folder / "house.rules"
    path.write_text(f"extends {game}, variant both-dice\n{house_rule}\n")
    loaded, seen = ruleplay.load(path, players=3), []
    for index in range(5):
        play = loaded.start(seed=1, index=index)
        while play.next:
            play.step()
            values = play.values()
            seen.append([values[f"{name}.dragon"] for name in loaded.players])
    return seen


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_a_house_rule_plays_as_on_the_first_release(name, tmp_path):
    shutil.copy(ROOT / "tests/frozen/release-1/safiras.rules", tmp_path / "first.rules")
    first = course('"first.rules"', HOUSE_RULES[name], tmp_path)
    assert course("safiras", HOUSE_RULES[name], tmp_path) == first
