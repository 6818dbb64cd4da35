"""Who sees what, and the lines that tell it."""

import json
import pickle

import pytest

import ruleplay
from ruleplay.runtime import knowledge
from ruleplay.runtime.history import UNSEEN
from ruleplay.runtime.knowledge import Known
from ruleplay.runtime.secret_reasons import withheld
from tests.helpers import after, game_from, run_cli

HEAD = """
game "Sights"
players 3
kind Card: a, b, c, d
die die: 1 to 6
"""
PILES = """
the table has stock: pile of Card = [a, b, c, d], face down
the table has heap: pile of Card, top face up
each player has hand: pile of Card, seen by owner
"""
TEAMS = "team red: seats 1, 3\nteam blue: seats 2\n"


def rules(declarations, *lines):
    body = "".join(f"  {line}\n" for line in (*lines, "wait: active chooses n from 1 to 2"))
    return f"{HEAD}{declarations}\nturn:\n{body}  if n is 2: active wins\n"


def played(declarations, *lines, inputs=()):
    return after(game_from(rules(declarations, *lines), players=["Ada", "Ben", "Cy"]), *inputs)


def lines_of(play, seat=None):
    return list(play.view(seat).history[1:])


def seeing(play, path):
    return [seat for seat in range(3) if path in play.values(seat)]


@pytest.mark.parametrize(
    ("sight", "seats"),
    [
        ("seen by all", [0, 1, 2]),
        ("seen by owner", [0]),
        ("seen by others", [1, 2]),
        ("seen by team", [0, 2]),
        ("face down", []),
    ],
)
def test_a_place_and_a_roll_that_goes_into_it_have_one_audience(sight, seats):
    declared = f"{TEAMS}each player has cup: 0 to 6, {sight}"
    play = played(declared, "roll die", "active.cup = die", inputs=[4])
    assert seeing(play, "Ada.cup") == seats
    for seat in range(3):
        seen = ["roll die: 4", "Ada.cup: 0 -> 4"] if seat in seats else ["roll die: ?"]
        assert lines_of(play, seat) == seen


def test_a_secret_roll_is_seen_by_who_rolls():
    play = played("", "after(active) secretly rolls die", inputs=[4])
    assert [lines_of(play, seat)[0][-1] for seat in range(3)] == ["?", "4", "?"]


def test_a_team_sees_from_the_statement_at_which_it_is_joined():
    declared = f"{TEAMS}each team has secret goal: 0 to 9"
    lines = "red.goal = 1", "after(active).team = red", "red.goal = 2", "active.team = blue"
    play = played(declared, *lines, "red.goal = 3")
    assert [[x[-1] for x in lines_of(play, s) if "goal" in x] for s in range(3)] == [
        ["1", "2"],
        ["2", "3"],
        ["1", "2", "3"],
    ]
    assert (seeing(play, "red.goal"), seeing(play, "blue.goal")) == ([1, 2], [0])


def test_who_joins_a_team_sees_its_cards_and_who_leaves_remembers_them():
    declared = TEAMS + PILES.replace("by owner", "by team")
    swap = "after(active).team = red", "before(active).team = blue"
    draw = "draw from stock to active.hand"
    play = played(declared, draw, "pause: active chooses m from 1 to 2", *swap, draw, inputs=[1])
    assert [play.values(s)["Ada.hand"] for s in range(3)] == [("b", "a"), ("b", "a"), (None, "a")]
    play.undo()
    assert [play.values(s)["Ada.hand"] for s in range(3)] == [("a",), (None,), ("a",)]


def test_a_look_tells_nobody_who_is_in_a_secret_team():
    declared = "team wolves\nteams are secret\nthe table has secret prey: 0 to 9"
    lines = "pick: active secretly chooses p from opponents", "p.team = wolves"
    one, other = (
        played(declared, *lines, "show prey to wolves.members", inputs=[p]) for p in ("Ben", "Cy")
    )
    assert one.view(0).values == other.view(0).values
    assert lines_of(one, 0) == ["Ada pick: Ben"]
    assert lines_of(one, 2) == ["Ada pick: ?"]
    assert lines_of(one, 1)[1:] == ["Ben.team: none -> wolves", "reveal prey to Ben: 0"]
    assert seeing(one, "prey") == [1]


@pytest.mark.parametrize(
    ("lines", "noticed"),
    [
        (["show active.hand to after(active)"], True),
        (["if count(stock) > 1: show active.hand to after(active)"], True),
        (["if b in stock: show active.hand to after(active)"], False),
        (["if d in heap: end turn", "show active.hand to after(active)"], False),
        (["let p = after(active)", "if a in stock: p = active", "show active.hand to p"], False),
    ],
)
def test_an_owner_notices_a_look_unless_a_secret_has_a_part_in_it(lines, noticed):
    play = played(PILES, "draw from stock to active.hand", *lines)
    assert lines_of(play, 1)[1:] == ["reveal Ada.hand[1] to Ben: a"]
    assert lines_of(play, 0)[1:] == ["reveal Ada.hand[1] to Ben: a"] * noticed


@pytest.mark.parametrize(("words", "size"), [("", 2), (", size hidden", None)])
def test_the_size_of_a_set_is_public_unless_it_is_hidden(words, size):
    play = played(
        f"each player has notes: set of Card, seen by owner{words}", "active.notes = {a, c}"
    )
    assert play.sizes(1).get("Ada.notes") == size
    assert lines_of(play, 1) == ["count(Ada.notes): 0 -> 2"] * bool(size)
    assert ruleplay.replay(play.trace(1)).divergence is None


def test_moves_between_piles_that_cannot_be_counted_are_not_seen():
    declared = PILES.replace("down", "down, size hidden").replace("owner", "owner, size hidden")
    lines = "take: active secretly chooses m from 1 to 2", "draw (m) from stock to active.hand"
    one, other = (played(declared, "reveal first(stock)", *lines, inputs=[m]) for m in (1, 2))
    assert one.view(1) == other.view(1)
    assert "stock" not in one.values(1)


def test_a_pile_that_cannot_be_counted_still_shows_its_top():
    play = played(PILES.replace("face up", "face up, size hidden"), "draw 3 from stock to heap")
    assert play.values(1)["heap"] == ("c",)
    assert "heap" not in play.sizes(1)


STATEMENTS = (
    "draw 2 from stock to active.hand",
    "put a from active.hand on heap",
    "show 2 from stock to after(active)",
    "put stock[2] under active.hand",
    "draw from heap to stock",
    "shuffle stock",
    "draw from stock to heap",
    "do played of first(heap)",
)
ABILITY = "ability played for Card\n"


INPUTS = ("a", "b", "c", "d", "d", "a")
TYPED = 'game "x.rules"\nplayers Ada, Ben, Cy\n'


def test_each_seat_has_its_own_lines_and_follows_what_it_has_seen():
    play = played(PILES + ABILITY, *STATEMENTS, inputs=INPUTS)
    assert lines_of(play, 1) == [
        *("deal Ada.hand: ?", "stock -> Ada.hand: ?") * 2,
        "Ada.hand -> heap: a",
        *(
            "deal stock: ?",
            "reveal stock[1] to Ben: c",
            "deal stock: ?",
            "reveal stock[2] to Ben: d",
        ),
        *("deal Ada.hand: ?", "stock[2] -> under Ada.hand: ?"),
        *("heap -> stock: a", "stock is shuffled", "deal heap: a", "stock -> heap: a"),
        "played of a",
    ]
    assert not any("reveal" in line for line in lines_of(play, 2))
    hands = [("b", "d"), (None, "d"), (None, None)]
    assert [play.values(seat)["Ada.hand"] for seat in range(3)] == hands
    assert pickle.loads(pickle.dumps(play)).view(1) == play.view(1)
    assert ruleplay.replay(play.trace()).play.trace() == play.trace()


def test_one_more_input_is_observed_once(monkeypatch):
    play, observed = played(PILES, inputs=[1] * 50), []
    play.values(1)
    observe = knowledge.observe
    monkeypatch.setattr(knowledge, "observe", lambda *args: observed.append(args) or observe(*args))
    play.apply(1)
    play.values(1)
    play.undo()
    play.values(1)
    assert len(observed) == 2  # the input, and the turn that follows it


@pytest.mark.parametrize(
    ("before", "card", "left"),
    [
        ("1 ? 2", 1, "? 2"),
        ("? 1 2", 1, "? 2"),
        ("? 2 1 3", 1, "? ? 3"),
        ("? 2 2 1", 1, "? 2 ?"),
        ("2 ? ? 3", 1, "2 ? 3"),
        ("1 2 3", UNSEEN, "? ?"),
    ],
)
def test_what_is_left_when_one_of_several_equal_cards_is_taken_by_name(before, card, left):
    one, other = (Known(tuple(map(int, t.replace("?", "-1").split()))) for t in (before, left))
    assert one.without(0, card, all_different=False)[0] == other


def typed(tmp_path, text, *flags, lines=STATEMENTS):
    (tmp_path / "x.rules").write_text(rules(PILES + ABILITY, *lines))
    (tmp_path / "x.trace").write_text(TYPED + text + "\n")
    return run_cli("replay", tmp_path / "x.trace", *flags)


@pytest.mark.parametrize(
    "text",
    [
        "deal heap: a",
        "stock -> Ada.hand: b, a\nreveal stock to Ben: [c, d]\nstock -> under Ada.hand: d",
        "stock is shuffled\ndeal heap: c\nstock -> heap: ?\nplayed of c",
    ],
)
def test_a_typed_trace_needs_only_the_cards_that_chance_decides(tmp_path, text):
    assert typed(tmp_path, text).exit_code == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("stock -> Ada.hand: c", 'They give "stock -> Ada.hand: a"'),
        ("stock -> Ben.hand: a", 'They give "stock -> Ada.hand: a"'),
        ("Ada.hand -> under heap: a", 'They give "Ada.hand -> heap: a"'),
        ("reveal stock to Cy: c", 'They give "reveal stock[1] to Ben: c"'),
        ("reveal stock: c", 'They give "reveal stock[1] to Ben: c"'),
        ("Ben.hand -> heap: a", "They move no card from Ben.hand"),
        ("stock is mixed", "shuffled"),
        ("deal heap: a\nplayed of c", 'They give "played of a"'),
        ("deal heap: a\nplayd of a", 'Did you mean "played"'),
        ("played of c", "deal heap"),
    ],
)
def test_a_wrong_line_is_answered_with_what_the_rules_give(tmp_path, text, said):
    result = typed(tmp_path, text)
    assert result.exit_code == 1
    assert said in " ".join(result.output.split())


def test_deals_may_be_typed_in_any_order_around_a_card_that_is_settled(tmp_path):
    lines = "shuffle stock", "reveal first(stock)", "draw from stock to heap"
    lines += ("draw from stock to active.hand",)
    assert typed(tmp_path, "deal Ada.hand: a\ndeal stock: c", lines=lines).exit_code == 0


def test_a_given_moves_cards_and_shows_only_sizes_and_tops():
    texts = (f"given Ada.hand = [{card}]\ngiven heap = [d]\nAda wait: 1\n" for card in "ab")
    head = played(PILES).trace().split("\nturn 1")
    one, other = (
        ruleplay.replay(head[0] + text + head[1][head[1].index("\nfile") :]).play for text in texts
    )
    assert one.values()["stock"] == ("b", "c")
    assert one.view(1) == other.view(1)
    assert one.view(1).history[:6] == (
        *("# A secret is given.", "# count(stock): 3", "# count(Ada.hand): 1"),
        *("# count(stock): 2", "# count(heap): 1", "# first(heap): d"),
    )
    assert [one.values(1)[path] for path in ("stock", "heap")] == [(None, None), ("d",)]
    assert one.values(0)["Ada.hand"] == ("a",)


def test_json_has_piles_and_sizes(tmp_path):
    result = typed(tmp_path, "deal heap: a", "--turn", "last", "--json", "--as", "Ben")
    found = json.loads(result.stdout)
    assert (found["position"]["Ada.hand"], found["sizes"]["Ada.hand"]) == ([None, "d"], 2)


ABILITIES = """
ability played for Card, up to 3 deep
ability played of each card where card is not b:
  if card is a: do played of b
  ask: active chooses m from 1 to 2
  if m is 2: end turn
ability played of b: roll die
ability played of d: roll die
"""


def test_a_refusal_names_the_card_whose_ability_is_not_over():
    play, reasons = played(ABILITIES, "do played of a"), []
    for answer in (3, 1, 1):
        with pytest.raises(ruleplay.RuleplayError) as refused:
            play.apply(9)
        reasons.append(refused.value.diagnostics[0].because.partition("This is part of ")[2])
        play.apply(answer)
    assert reasons == ['"played of b".', '"played of a".', ""]


def test_coverage_names_the_card_that_no_example_plays(tmp_path):
    text = rules(
        ABILITIES + "the table has card_up: Card = a", "card_up = b", "do played of card_up"
    )
    (tmp_path / "x.rules").write_text(text + 'example "b":\n  roll die: 1\n  expect die is 1\n')
    output = run_cli("test", tmp_path / "x.rules", "--coverage").output
    assert "ability played of d is never done" in output


@pytest.mark.parametrize(
    ("condition", "is_cited"),
    [
        ("count(stock) > 1", True),
        ("count(after(active).notes) > 1", True),
        ("first(heap) is a", True),
        ("a in active.hand", True),
        ("a in heap", False),
        ("count(stock) > 1 and a in stock", False),
        ("a in active.notes", False),
        ("count(after(active).diary) > 1", False),
        ("die is 3", False),
    ],
)
def test_a_rule_is_cited_only_if_the_player_sees_what_it_reads(condition, is_cited):
    declared = f"""{PILES}
each player has notes: set of Card, seen by others
each player has secret diary: set of Card
rule careful for wait:
  if {condition}: must n is 1
rule never for wait: must n is 1
"""
    lines = "active.notes = {a}", "active.diary = {a}", "after(active) secretly rolls die"
    game = game_from(rules(declared, "draw from stock to heap", *lines)).compiled
    (site,) = (site for site in game.sites if site.name == "wait")
    assert (not withheld(game, site.span)) == is_cited
