"""`replay --as` is the same for games that the player cannot tell apart, and it is true."""

import json
import random
from collections import defaultdict
from pathlib import Path

import pytest

import ruleplay
from ruleplay.model.setup import Setup
from ruleplay.sources.reading import read
from ruleplay.traces.as_seen.replay import replay_as
from ruleplay.traces.rejudge.other_rules import Changes
from tests.helpers import game_from, play_out, run_cli
from tests.traces import secret_games
from tests.traces.games import saved

UNSEEN = "The answer may depend on something that this player did not see."
HEAD = 'game "game.rules"\nplayers Ann, Ben\n'
HONEST = """
    extends kuhn-poker
    rule no_bluff for open:
      "You may not bet on a jack."
      if active.card is jack: must opening is check
"""
SHOWING = [(), ("--json", "--turn", "last"), ("--turn", 1), ("--trace", "out.trace")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def everything(trace, *flags, viewer="Ann"):
    """All that the command writes or returns."""
    write("x.trace", trace)
    result = run_cli("replay", "x.trace", "--as", viewer, *flags)
    files = {path.name: path.read_bytes() for path in Path().glob("out.*")}
    for name in files:
        Path(name).unlink()
    return result.exit_code, result.stdout, result.stderr, files


def kuhn(ann, ben, rest="Ann open: check\nBen open: bet\nAnn answer: fold\n", head=""):
    deals = f"deal Ann.card: {ann}\ndeal Ben.card: {ben}\n"
    return f"game kuhn-poker\n{head}players Ann, Ben\n{deals}{rest}"


def twins(seed):
    """Typed traces of one generated game that Ann cannot tell apart, and flags to re-judge by."""
    chance = random.Random(seed)
    text = secret_games.rules(chance)
    write("game.rules", text)
    write("house.rules", f'extends "game.rules"\n{chance.choice(secret_games.HOUSE_RULES)}\n')
    write("open.rules", text.replace("has secret tally", "has tally"))
    game, groups = game_from(text, players=["Ann", "Ben"]), defaultdict(dict)
    giving, length = chance.random() < 0.3, chance.choice([4, 6, 99, 99])
    for secret_seed in range(8):
        lines = secret_games.inputs(game, seed, secret_seed)[:length]
        lines[2:2] = secret_games.givens(chance) if giving else []
        trace = HEAD + "# A remark.\n" * secret_seed + "\n".join(lines) + "\n"
        found = ruleplay.replay(trace)
        if not found.stop:
            groups[found.play.view(0).history][tuple(lines)] = trace, found.play
    changes = [("--with", "house.rules")] * 3 + [("--set", "stake=2"), ("--rules", "open.rules")]
    return [*max(groups.values(), key=len, default={}).values()][:3], chance.choice(changes), chance


@pytest.mark.parametrize("seed", range(30))
def test_games_that_look_alike_give_the_same(seed):
    alike, change, chance = twins(seed)
    assert len({(play.view(0), str(play.values(0)), play.trace(0)) for _, play in alike}) == 1
    for flags in (chance.choice(SHOWING), (*change, *chance.choice(SHOWING), "--html", "out.html")):
        first, *others = (everything(trace, *flags) for trace, _ in alike)
        assert others == [first] * len(others)


@pytest.mark.slow
def test_an_answer_is_true_of_the_real_game_and_often_given():
    answered = parted = 0
    for seed in range(100, 140):
        alike, (flag, value), _ = twins(seed)
        changes = {
            "--with": Changes(None, (value,)),
            "--set": Changes(None, (), Setup(None, None, {"stake": (2, None)})),
            "--rules": Changes(value),
        }[flag]
        for trace, _ in alike[:2]:
            write("x.trace", trace)
            try:
                seen, _ = replay_as(read(Path("x.trace")), changes, "Ann")
            except ruleplay.RuleplayError as problem:
                assert problem.diagnostics[0].message == UNSEEN
                continue
            options = {"stake": 2} if flag == "--set" else {}
            real = ruleplay.replay(
                "x.trace", rules=changes.rules, house_rules=changes.house_rules, options=options
            )
            told, true = (
                [line for line in one.play.view(0).history if "given" not in line]
                for one in (seen, real)
            )
            assert told == true[: len(told)], seed
            assert real.parting or not seen.parting, seed
            if not seen.stop or seen.stop.kind != "unseen":
                assert (seen.stop and seen.stop.kind) == (real.stop and real.stop.kind), seed
                assert seen.play.result in (None, real.play.result), seed
                assert told != true or seen.play.values(0) == real.play.values(0), seed
            answered, parted = answered + 1, parted + bool(seen.parting)
    assert answered > 30 and parted > 10


@pytest.mark.parametrize("flags", [(), ("--json",), ("--html", "out.html")])
def test_a_rule_about_an_unseen_card_gets_the_fixed_message(folder, flags):
    saved(folder, "honest.rules", HONEST)
    jack, king = (
        everything(kuhn("queen", card), "--with", "honest.rules", *flags)
        for card in ("jack", "king")
    )
    assert jack == king
    assert (jack[0], jack[3]) == (2, {}) and UNSEEN in jack[1] + jack[2]


def test_the_same_rule_is_judged_for_whoever_can_know(folder):
    saved(folder, "honest.rules", HONEST)
    status, _, said, _ = everything(kuhn("queen", "jack"), "--with", "honest.rules", viewer="Ben")
    assert status == 1 and "You may not bet on a jack." in said
    status, _, said, _ = everything(kuhn("jack", "king"), "--with", "honest.rules")
    assert status == 0 and "is the same" in said  # Ann holds the only jack.


def test_a_public_stake_is_rejudged_whatever_the_size_of_the_pack():
    write(
        "game.rules",
        """\
game "Stakes"
players 2
option stake: 1 to 3 = 1
the table has secret deck: set of 1 to 52 = 1 to 52
each player has secret hand: set of 1 to 52
each player has chips: 0 to 30
setup cards:
  for each player in players: deal 5 from deck to player.hand
turn:
  lay: active chooses card from active.hand where card > 2
  remove card from active.hand
  if card > 26: active.chips += stake
  if count(active.hand) is 3: active wins
""",
    )
    deals = "deal Ann.hand: 3, 4, 5, 6, 30\ndeal Ben.hand: 7, 8, 9, 10, 40\n"
    trace = f"{HEAD}{deals}Ann lay: 3\nBen lay: 40\nAnn lay: 30\n"
    status, out, _, _ = everything(trace, "--set", "stake=3", "--json", "--turn", "last")
    found = json.loads(out)
    assert (status, found["winners"], found["stop"], found["odds"]) == (1, [0], None, {})
    assert found["parting"]["other"]["text"] == "Ben.chips: 0 -> 3"
    assert (found["parting"]["turn"], found["parting"]["line"]) == (2, None)
    assert (found["position"]["Ann.chips"], "Ben.hand" in found["position"]) == (3, False)


def test_mau_mau_parts_where_a_nine_is_played():
    play = play_out(ruleplay.load("mau-mau", players=["Ann", "Ben", "Cem"]), seed=1, max_turns=30)
    real = ruleplay.replay(play.trace(), house_rules="nine-reverses").parting
    status, out, _, _ = everything(play.trace(), "--with", "nine-reverses", "--json")
    seen = json.loads(out)["parting"]
    assert (status, seen["turn"], seen["other"]["text"]) == (1, real.turn, real.other.text)


def test_a_slip_that_only_a_secret_shows_is_not_told(folder):
    saved(folder, "honest.rules", HONEST)
    head = 'with "honest.rules"\n'
    fair = everything(kuhn("queen", "king", head=head), "--turn", "last")
    assert fair[0] == 0 and "as far as that can be checked without the secrets" in fair[1]
    assert everything(kuhn("queen", "jack", head=head), "--turn", "last") == fair
    assert everything(kuhn("queen", "queen", head=head), "--turn", "last") == fair
    wrong = kuhn("queen", "king", head=head).replace("Ann open", "deck: loses jack\nAnn open")
    assert everything(wrong, "--turn", "last") == fair


@pytest.mark.parametrize("flags", [*SHOWING, ("--html", "out.html"), ("--rules", "kuhn-poker")])
def test_a_slip_that_the_player_can_see_is_told_without_its_line(flags):
    rest = "Ann open: check\nAnn open: bet\n"
    one = everything(kuhn("queen", "jack", rest), *flags)
    assert one[0] and one == everything(kuhn("queen", "king", "deck: loses king\n" + rest), *flags)


def test_a_move_that_no_hand_allows_is_a_slip():
    write("game.rules", secret_games.HEAD.format(middle="    pot += 1", ending="active wins"))
    write("calm.rules", f'extends "game.rules"\n{secret_games.HOUSE_RULES[1]}\n')
    trace = 'game "calm.rules"\nplayers Ann, Ben\ndeal Ann.card: low\ndeal Ben.card: top\n'
    status, out, said, _ = everything(trace + "Ann act: 1\nBen act: 2\nAnn act: 1\n")
    assert status == 1 and "breaks the rules" in said
    assert "turn 2: Ben" in out and "Ben act" not in out


@pytest.mark.parametrize("line", ["deal Ben.card {}", "given Ben.card = {} + 1"])
def test_an_unreadable_line_is_not_quoted(line):
    one, two = (everything(kuhn("queen", "jack", line.format(c) + "\n")) for c in ("jack", "king"))
    assert one == two and "cannot be read" in one[2]


def test_without_its_own_rules_nobody_knows_what_was_secret():
    trace = kuhn("queen", "jack").replace("kuhn-poker", '"gone.rules"')
    assert UNSEEN in everything(trace, "--rules", "kuhn-poker")[2]


def test_a_forced_move_after_the_last_line_is_not_made(folder):
    saved(folder, "honest.rules", HONEST)
    one, two = (
        everything(kuhn("queen", card, "Ann open: check\n", 'with "honest.rules"\n'))
        for card in ("jack", "king")
    )
    assert one == two and "Ben open" not in one[1]


def test_a_player_sees_what_is_given_to_them():
    rest = "given Ann.card = king\ngiven Ben.card = queen\n"
    assert ruleplay.replay(kuhn("queen", "jack", rest)).play.view(0).history[2:] == (
        "# A secret is given.",
        "given Ann.card = king",
        "turn 1: Ann",
    )


def test_a_view_follows_undo_and_copies():
    game, chance = ruleplay.load("mau-mau"), random.Random(1)
    play, made = game.start(), []
    for _ in range(120):
        if made and chance.random() < 0.3:
            play.undo()
            made.pop()
        else:
            made.append(chance.choice(play.legal))
            play = play.copy()
            play.answer(made[-1])
        if chance.random() < 0.3:
            fresh = game.start()
            for option in made:
                fresh.answer(option)
            assert play.view(1) == fresh.view(1)
