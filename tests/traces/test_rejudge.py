"""Each trace is worked out from the rules. `# parts` marks the line at which it must part."""

import pytest

import ruleplay
from ruleplay.runtime.history import since
from ruleplay.sources.loader import shipped_house_rules
from tests.helpers import play_out
from tests.traces.games import JOHANNA, THREE_RULES, line_of, saved, text

SAFIRAS = {
    # Ann takes the green field 3. Ben slides on to 4, or seeks the next green by the junction.
    "taken_colour_field": (
        "keep_seeking",
        """
        roll colour_die: green
        roll number_die: 3
        Ann keep: number_die
          Ann.dragon: start -> 3
          Ben.dragon: start -> 4  # parts
        """,
        ("effect", "Ben.dragon: start -> 4", "Ben.dragon: start -> A2"),
        ("procedure advance", "next free field of that colour"),
    ),
    # 17 is blue and sends on by three, across the junction at 19.
    "head_start_route": (
        "number_die",
        """
        given Ann.dragon = field 16
        roll colour_die: blue
        roll number_die: 1
        Ann keep: colour_die
          Ann.dragon: 16 -> 17
          Ann.dragon: 17 -> B1  # parts
        """,
        ("effect", "Ann.dragon: 17 -> B1", "Ann.dragon: 17 -> 20"),
        ("event head_start", "moves on at once"),
    ),
    # Ann earns a number roll on 11, and Ben a colour roll on 8.
    "extra_roll_order": (
        "receiver_first",
        """
        given Ann.dragon = field 9
        given Ben.dragon = field 7
        roll colour_die: yellow
        roll number_die: 2
        Ann keep: number_die
        roll number_die: 1  # parts
        roll colour_die: green
        """,
        ("missing", "roll number_die: 1", "the game waits for roll colour_die"),
        ("event extra_roll", "rolls the die shown"),
    ),
    # Ben stands on the six-colour field. Ann seeks the violet 19, or stops on the free 16.
    "taken_multicolour_field": (
        "next_free_field",
        """
        given Ann.dragon = field 13
        given Ben.dragon = field 15
        roll colour_die: violet
        roll number_die: 1
        Ann keep: colour_die
          Ann.dragon: 13 -> 19  # parts
        """,
        ("effect", "Ann.dragon: 13 -> 19", "Ann.dragon: 13 -> 16"),
        ("procedure advance", "has several colours"),
    ),
    # Ben is asked before the given 3 moves him.
    "gifts_and_bonuses": (
        "may_be_declined",
        """
        roll colour_die: red
        roll number_die: 3
        Ann keep: colour_die
          Ann.dragon: start -> 1
          Ben.dragon: start -> 3  # parts
        """,
        ("effect", "Ben.dragon: start -> 3", "Ben.dragon stays start"),
        ("phase gift", "may decline the die"),
    ),
}

LUDO = {
    "three-tries": (
        """
        given Ann.pawns[1].place = yard
        turn 1: Ann
        roll die: 3
        turn 2: Ben  # parts
        """,
        ("effect", "turn 2: Ben", "the turn goes on"),
        ("phase trying_again", "roll again"),
    ),
    "all-in-the-yard": (
        """
        Ann.pawns[1].place: yard -> 0  # parts
        roll die: 3
        """,
        ("effect", "Ann.pawns[1].place: yard -> 0", "Ann.pawns[1].place stays yard"),
        ("", ""),
    ),
    "must-capture": (
        """
        given Ann.pawns[1].place = field 5
        given Ann.pawns[2].place = field 10
        given Ben.pawns[1].place = field 13
        roll die: 3
        Ann advance: Ann.pawns[1], 3  # parts
        """,
        ("illegal", "Ann advance: Ann.pawns[1], 3", "Ann cannot advance: Ann.pawns[1], 3"),
        ("rule capture_first", "If you can capture, you must."),
    ),
    "no-jumping-home": (
        """
        given Ann.pawns[1].place = red1
        given Ann.pawns[2].place = field 39
        roll die: 2
        Ann advance: Ann.pawns[2], 2  # parts
        """,
        ("illegal", "Ann advance: Ann.pawns[2], 2", "Ann cannot advance: Ann.pawns[2], 2"),
        ("rule no_jumping", "may not jump over"),
    ),
    # The move is forced and left out, so the roll is the last line before the parting.
    "barriers": (
        """
        given Ann.pawns[1].place = field 5
        given Ben.pawns[1].place = field 7
        given Ben.pawns[2].place = field 7
        roll die: 4  # parts
        """,
        ("illegal", "Ann advance: Ann.pawns[1], 4", "Ann cannot advance: Ann.pawns[1], 4"),
        ("rule barrier_holds", "No pawn may pass a barrier"),
    ),
    "safe-start": (
        """
        given Ann.pawns[1].place = field 17
        roll die: 3
        Ann advance: Ann.pawns[1], 3  # parts
          Ben.pawns[1].place: 20 -> yard
        """,
        ("illegal", "Ann advance: Ann.pawns[1], 3", "Ann cannot advance: Ann.pawns[1], 3"),
        ("rule safe_on_start", "its own start square"),
    ),
    # Five steps would pass the end of the goal, so the only move is the new one.
    "backward-capture": (
        """
        given Ann.pawns[1].place = field 39
        given Ben.pawns[1].place = field 34
        roll die: 5  # parts
        """,
        ("effect", "Ann cannot advance: Ann.pawns[1], -5", "Ann advance: Ann.pawns[1], -5"),
        ("allow backward", "may also move backward"),
    ),
    # The first 6 clears the start, the second brings a pawn out, and the third would move it.
    "three-sixes": (
        """
        roll die: 6
          Ann.pawns[1].place: 0 -> 6
        roll die: 6
          Ann.pawns[2].place: yard -> 0
        roll die: 6
          Ann.pawns[1].place: 6 -> 12  # parts
        """,
        ("effect", "Ann.pawns[1].place: 6 -> 12", "Ann.pawns[1].place stays 6"),
        ("phase counting_sixes", "third 6 in a row"),
    ),
}

QUIET_LUDO = """\
game ludo
players Ann, Ben
roll die: 6
roll die: 6
roll die: 2
roll die: 4
roll die: 1
Ann advance: Ann.pawns[2], 1
"""


def check_parting(trace, found, courses, rule):
    parting, (kind, recorded, other), (name, sentence) = found.parting, courses, rule
    assert found.recorded.divergence is None
    assert (parting.kind, parting.line) == (kind, line_of(trace, "# parts"))
    assert (found.divergence.kind, found.divergence.line) == (parting.kind, parting.line)
    assert parting.recorded.text.partition(" via ")[0] == recorded
    assert parting.other.text.startswith(other)
    assert parting.other.name == name
    assert sentence in parting.other.sentence


def test_every_option_and_house_rule_has_its_trace():
    assert set(SAFIRAS) == set(ruleplay.load("safiras").options)
    assert {*LUDO, "teams"} == set(shipped_house_rules("ludo"))  # Teams need another table.


@pytest.mark.parametrize("option", SAFIRAS)
def test_an_option_of_safiras_parts_at_the_known_line(option):
    value, lines, courses, rule = SAFIRAS[option]
    trace = "game safiras\nplayers Ann, Ben\n" + text(lines)
    check_parting(trace, ruleplay.replay(trace, options={option: value}), courses, rule)


@pytest.mark.parametrize("house_rule", LUDO)
def test_a_house_rule_of_ludo_parts_at_the_known_line(house_rule):
    lines, courses, rule = LUDO[house_rule]
    trace = "game ludo\nplayers Ann, Ben\n" + text(lines)
    found = ruleplay.replay(trace, house_rules=[house_rule])
    check_parting(trace, found, courses, rule)
    assert found.parting.other.rule.source.name == f"{house_rule}.rules"


@pytest.mark.parametrize("option", sorted(set(SAFIRAS) - {"gifts_and_bonuses"}))
def test_an_option_that_does_not_touch_a_trace_leaves_it_the_same(option):
    found = ruleplay.replay(JOHANNA, options={option: SAFIRAS[option][0]})
    assert (found.divergence, found.parting, found.stop) == (None, None, None)
    assert found.play.values() == found.recorded.play.values()


@pytest.mark.parametrize("house_rule", sorted(set(LUDO) - {"all-in-the-yard"}))
def test_a_house_rule_that_does_not_touch_a_trace_leaves_it_the_same(house_rule):
    """Two sixes are counted by three-sixes, but its own bookkeeping is no difference."""
    found = ruleplay.replay(QUIET_LUDO, house_rules=[house_rule])
    assert (found.divergence, found.parting, found.recorded.divergence) == (None, None, None)


def test_a_changed_field_that_nobody_steps_on_is_no_difference(tmp_path):
    rule = saved(
        tmp_path, "far.rules", "extends safiras\nchange board symbols:\n  33: head_start(1)\n"
    )
    assert ruleplay.replay(JOHANNA, house_rules=[rule]).divergence is None


def test_rules_replace_the_house_rules_of_the_trace():
    trace = text("""
        game ludo
        with backward-capture
        players Ann, Ben
        given Ann.pawns[1].place = field 10
        given Ben.pawns[1].place = field 7
        roll die: 3
        Ann advance: Ann.pawns[1], -3
        """)
    found = ruleplay.replay(trace, rules="ludo")
    assert (found.stop.kind, found.stop.line) == ("illegal", 7)
    assert found.parting.recorded.name == "allow backward"
    assert found.recorded.play.values()["Ben.pawns[1].place"] == "yard"
    assert found.play.values()["Ben.pawns[1].place"] == 7


@pytest.fixture
def stones(tmp_path):
    saved(tmp_path, "stones.rules", THREE_RULES)

    def rejudge(lines, change, header='game "stones.rules"'):
        rule = saved(tmp_path, "house.rules", 'extends "stones.rules"\n' + text(change))
        trace = saved(tmp_path, "x.trace", f"{header}\nplayers Ann, Ben\n{text(lines)}")
        return ruleplay.replay(trace, rules=rule)

    return rejudge


def takes(*amounts):
    names = ("Ann", "Ben")
    return "".join(f"roll die: 1\n{names[n % 2]} take: {it}\n" for n, it in enumerate(amounts))


def test_the_same_inputs_can_give_another_winner_and_leave_some_over(stones):
    found = stones(takes(6, 6, 6, 6, 6), "replace the table has heap: 0 to 30 = 20")
    assert (found.recorded.play.result.winners, found.play.result.winners) == ((0,), (1,))
    assert (found.divergence.line, found.stop.kind, found.stop.line) == (4, "surplus", 11)
    assert (found.parting.recorded.text, found.parting.other.text) == (
        "heap: 30 -> 24",
        "heap: 20 -> 14",
    )
    assert found.parting.other.rule.source.name.endswith("house.rules")


def test_another_start_is_a_difference_even_before_it_changes(stones):
    found = stones("roll die: 1\n", "replace the table has heap: 0 to 30 = 20")
    assert (found.parting.other.text, found.parting.turn) == ("heap begins as 20", 0)


def test_a_fault_in_a_forced_move_is_named_as_one(tmp_path):
    rule = saved(tmp_path, "x.rules", "extends ludo\nalways early: pawn.place is not field 2\n")
    found = ruleplay.replay("game ludo\nroll die: 2\n", house_rules=[rule])
    assert (found.divergence.kind, found.parting.other.name) == ("fault", "always early")


def test_a_missed_turn_names_the_rule_that_took_it(stones):
    change = "add phase resting after taking:\n  if amount is 6: active misses a turn"
    found = stones(takes(6, 2, 2), change)
    assert (found.parting.recorded.text, found.parting.other.text) == ("turn 3: Ann", "turn 3: Ben")
    assert (found.parting.recorded.name, found.parting.other.name) == ("turn", "phase resting")


def test_an_ending_is_a_difference(stones):
    found = stones(takes(6, 6), 'event early:\n  "Twenty will do."\n  when heap < 20: active wins')
    assert found.parting.other.text == "Ben wins after 2 turns"
    assert (found.parting.other.name, found.divergence.line) == ("event early", 6)


def test_a_trace_that_was_played_by_the_other_rules_follows_them(stones):
    found = stones(takes(6, 5, 2), "remove rule not_five")
    assert (found.recorded.stop.kind, found.recorded.stop.line) == ("illegal", 6)
    assert (found.divergence, found.play.values()["heap"]) == (None, 17)


def test_written_effects_count_where_the_own_rules_are_gone(stones):
    lines = takes(6) + "heap: 30 -> 24\nroll die: 1\nBen take: 2\n"
    found = stones(lines, "replace the table has heap: 0 to 30 = 20", 'game "gone.rules"')
    assert (found.recorded, found.stop) == (None, None)
    assert (found.divergence.kind, found.divergence.line) == ("effect", 5)
    assert found.play.values()["heap"] == 12


def test_a_choice_that_the_trace_stops_before_is_no_difference(stones):
    found = stones("roll die: 1\n", "rule only_two for take:\n  must amount is 2")
    assert found.divergence is None


def test_a_fault_in_the_other_rules_stops_them_at_its_line(stones):
    found = stones(takes(6, 6), 'always plenty: heap > 20\n  "Plenty is left."')
    assert (found.stop.kind, found.stop.line, found.parting.kind) == ("fault", 6, "fault")
    assert found.parting.other.name == "always plenty"


def test_a_house_rule_that_sets_an_option_overrules_the_trace(tmp_path):
    _, lines, courses, rule = SAFIRAS["head_start_route"]
    trace = "game safiras\nset head_start_route = same_die\nplayers Ann, Ben\n" + text(lines)
    house = saved(tmp_path, "h.rules", "extends safiras\nset head_start_route = number_die\n")
    check_parting(trace, ruleplay.replay(trace, house_rules=[house]), courses, rule)


@pytest.mark.parametrize(
    ("house_rule", "seed"), [("barriers", 5), ("three-tries", 1), ("safe-start", 3)]
)
def test_leaving_forced_decisions_out_does_not_change_the_verdict(house_rule, seed):
    play = play_out(ruleplay.load("ludo", players=["Ann", "Ben"]), seed=seed)
    typed, probe = ["game ludo", "players Ann, Ben"], play.game.start(seed=seed)
    while waiting := probe.next:
        head, site, before = probe.head, probe.site, probe.last
        probe.step()
        if not isinstance(waiting, ruleplay.Decision) or len(waiting.options) > 1:
            typed.append(f"{head}: {site.text(since(before, probe.last)[0].option)}")
    full, short = (
        ruleplay.replay(trace, house_rules=[house_rule])
        for trace in (play.trace(), "\n".join(typed))
    )
    assert full.parting and full.play.key == short.play.key
    assert (full.parting.turn, full.parting.other.text) == (
        short.parting.turn,
        short.parting.other.text,
    )


def test_an_event_on_another_field_is_charged_to_the_board(tmp_path):
    rule = saved(
        tmp_path, "near.rules", "extends safiras\nchange board symbols:\n  3: head_start(4)\n"
    )
    trace = "game safiras\nroll colour_die, number_die: red, 3\nPlayer1 keep: number_die\n"
    parting = ruleplay.replay(trace, house_rules=[rule]).parting
    assert parting.recorded.sentence == "Field 3 has no head_start."
    assert (parting.recorded.name, parting.other.name) == ("board symbols", "event head_start")
