"""Traces as people type and save them."""

import unicodedata

import pytest

import ruleplay
from ruleplay.diagnostics.spans import Source
from ruleplay.runtime.transcript import trace_text
from ruleplay.traces.read import read_trace
from ruleplay.traces.rejudge.other_rules import Changes
from ruleplay.traces.replay import replay_script
from tests.traces.games import CARDS, JOHANNA, THREE_RULES, body, line_of, saved, text

HEADER = "game safiras\nplayers Johanna, Markus\n"
AFTER_TWO_TURNS = {"Johanna.dragon": 2, "Markus.dragon": "A1"}


def dragons(found):
    assert found.divergence is None, str(found.divergence.diagnostic)
    return {path: found.play.values()[path] for path in AFTER_TWO_TURNS}


def slip(trace):
    found = ruleplay.replay(trace).divergence
    said = found.diagnostic
    assert said.span.line == found.line
    return found.kind, found.line, " ".join([said.message, said.because, said.help])


def test_inputs_alone_are_enough_and_dice_come_in_any_order():
    typed = """
        roll number_die: 3   # the white one
        roll colour_die: red
        Johanna keep: colour_die

        roll number_die, colour_die: 1, orange
        Markus keep: colour_die
        """
    found = ruleplay.replay(HEADER + typed)
    assert dragons(found) == dragons(ruleplay.replay(JOHANNA)) == AFTER_TWO_TURNS
    assert (found.turns, found.play.result) == (2, None)


def test_a_trace_may_stop_anywhere():
    lines, game = JOHANNA.splitlines(keepends=True), ruleplay.replay(JOHANNA).play.game
    for count in range(2, len(lines)):
        script = read_trace(Source("x.trace", "".join(lines[:count])))
        assert replay_script(script, Changes(), lambda *_: game).divergence is None


def test_some_headings_may_be_left_out_and_need_no_name():
    typed = JOHANNA.replace("turn 1: Johanna\n", "").replace("turn 2: Markus", "turn 2")
    assert dragons(ruleplay.replay(typed)) == AFTER_TWO_TURNS


def test_a_missing_die_is_not_borrowed_from_the_next_roll():
    typed = "game goose\n" + "roll second_die: 1\nroll second_die: 2\nroll first_die: 3\n"
    kind, line, said = slip(typed)
    assert (kind, line) == ("missing", 2)
    assert '"roll first_die:" with 1, 2, 3, 4, 5 or 6' in said


def test_a_wrong_face_among_swapped_dice_is_refused_at_its_own_line():
    assert slip(HEADER + "roll number_die: 3\nroll colour_die: 4\n")[:2] == ("illegal", 4)
    assert slip(HEADER + "roll number_die: 7\nroll colour_die: red\n")[:2] == ("illegal", 3)


def test_deals_and_secret_bids_come_in_any_order(tmp_path):
    saved(
        tmp_path,
        "bids.rules",
        CARDS.replace(
            '"Play a card from your hand."',
            """bid: active secretly chooses one from 0 to 3
    bid: after(active) secretly chooses other from 0 to 3
    if other > one: after(active) wins""",
        ),
    )
    typed = """
        game "bids.rules"
        players Ann, Ben
        deal Ben.hand: two
        deal Ann.hand: three, five
        deal Ben.hand: four
        Ben bid: 2
        Ann bid: 1
        """
    play = ruleplay.replay(saved(tmp_path, "x.trace", typed)).play
    assert play.values()["Ann.hand"] == {"three", "five"}
    assert play.result.winners == (1,)


def test_a_forced_decision_may_be_left_out_before_another_of_its_name(tmp_path):
    rules = """
        game "Stairs"
        players 1
        the table has height: 0 to 9
        turn:
          repeat 2 times:
            climb: active chooses stride from 1 to 3
            height += stride
          active wins
        rule gently for climb:
          "The first stride is a short one."
          if height is 0: must stride is 1
        """
    saved(tmp_path, "stairs.rules", rules)

    def replayed(stride):
        typed = f'game "stairs.rules"\nplayers Ann\nAnn climb: {stride}\n'
        return ruleplay.replay(saved(tmp_path, "x.trace", typed))

    assert replayed(3).play.values()["height"] == 4
    assert replayed(1).play.values()["height"] == 1, "a line that fits is taken at once"
    assert replayed(4).divergence.kind == "illegal"


@pytest.mark.parametrize(
    ("right", "wrong", "kind", "said"),
    [
        ("colour_die: red", "colour_die: rde", "illegal", "red, orange, yellow, green, blue or"),
        ("roll colour_die: red", "roll color_die: red", "illegal", 'Did you mean "colour_die"?'),
        ("Johanna keep", "Johana keep", "illegal", 'Did you mean "Johanna"?'),
        ("Johanna keep", "Johanna keeps", "illegal", 'Did you mean "keep"?'),
        ("Johanna keep", "Markus keep", "missing", '"Johanna keep:" with colour_die or number_die'),
        ("Johanna give: Markus", "Johanna give: Johanna", "illegal", "can give: Markus"),
        ("start -> 3 via 1, 2", "start -> 4", "effect", '"Markus.dragon: start -> 3 via 1, 2"'),
        ("Johanna.dragon: 1 -> 2", "Johanna.dragn: 1 -> 2", "illegal", 'Did you mean "dragon"?'),
        ("Johanna.dragon: 1 -> 2", "Markus.dragon: A1 -> A2", "effect", "Johanna.dragon: 1 -> 2"),
        ("turn 2: Markus", "turn 2: Johanna", "effect", "It is turn 2, and Markus plays."),
        ("turn 2: Markus", "turn 3: Markus", "effect", "It is turn 2, and Markus plays."),
        ("turn 2: Markus", "turn 1: Markus", "effect", "It is turn 2, and Markus plays."),
        ("turn 2: Markus", "turn 2: Marcus", "illegal", 'Did you mean "Markus"?'),
    ],
)
def test_a_slip_is_named_at_its_line_with_what_was_expected(right, wrong, kind, said):
    found = slip(JOHANNA.replace(right, wrong))
    assert found[:2] == (kind, line_of(JOHANNA, right))
    assert said in found[2]


def test_a_turn_that_is_cut_short_says_what_it_lacks():
    typed = HEADER + "turn 1\nroll colour_die: red\nroll number_die: 3\nturn 2\n"
    kind, line, said = slip(typed)
    assert (kind, line) == ("missing", 6)
    assert '"Johanna keep:"' in said


def test_effects_in_the_wrong_order_say_so():
    typed = HEADER + text("""
        roll colour_die: red
        roll number_die: 3
        Johanna keep: colour_die
        Markus.dragon: start -> 3
        Johanna.dragon: start -> 1
        """)
    assert "before the line above" in slip(typed)[2]


def test_names_without_a_players_line_ask_for_one():
    assert '"players Johanna, ..."' in slip(JOHANNA.replace("players Johanna, Markus", ""))[2]


def test_a_move_where_none_was_possible_gets_the_rule_that_forbids_it():
    typed = text("""
        game ludo
        players Ann, Ben
        given Ann.pawns[1].place = yard
        roll die: 3
        Ann advance: Ann.pawns[1], 3
        """)
    kind, line, said = slip(typed)
    assert (kind, line) == ("illegal", 5)
    assert "A pawn leaves the yard only with a 6." in said


def test_an_input_after_the_end_is_surplus():
    typed = "game tic-tac-toe\nplayers X, O\n" + "".join(
        f"{'XO'[n % 2]} mark: {cell}\n"
        for n, cell in enumerate(["a1", "b1", "a2", "b2", "a3", "b3"])
    )
    kind, line, said = slip(typed)
    assert (kind, line) == ("surplus", 8)
    assert "X wins after 5 turns." in said


@pytest.mark.parametrize(
    ("amount", "sentence"),
    [
        (5, "Five is unlucky."),
        (3, "You may not take as many as you rolled."),
        (7, "Six is the most."),
    ],
)
def test_of_three_rules_the_broken_one_is_named(tmp_path, amount, sentence):
    saved(tmp_path, "stones.rules", THREE_RULES)
    typed = f'game "stones.rules"\nplayers Ann, Ben\nroll die: 3\nAnn take: {amount}\n'
    said = ruleplay.replay(saved(tmp_path, "x.trace", typed)).divergence.diagnostic
    assert (said.code, said.message) == ("illegal-move", f"Ann cannot take: {amount}.")
    assert (said.span.line, said.span.column) == (4, 11)
    assert said.because.startswith(f"{sentence} (")
    assert said.because.endswith(f"stones.rules:{line_of(THREE_RULES, sentence) + 1})")
    assert said.help == "Here Ann can take: 1, 2, 4 or 6."


@pytest.mark.parametrize("face", ["7", "0", "-1", "red", "yes", "none", "{1}", "10"])
def test_a_face_that_the_die_lacks_is_refused_at_its_line(face):
    kind, line, said = slip(JOHANNA.replace("number_die: 1", f"number_die: {face}"))
    assert (kind, line) == ("illegal", line_of(JOHANNA, "number_die: 1"))
    assert "1, 2, 3, 4, 5 or 6" in said


def test_a_card_drawn_twice_is_refused_at_its_line():
    kind, line, said = slip("game kuhn-poker\ndeal Player1.card: king\ndeal Player2.card: king\n")
    assert (kind, line) == ("illegal", 3)
    assert "none is left" in said and "jack or queen" in said


def test_a_fifth_copy_of_a_tile_is_refused_at_its_line():
    deals = "".join(f"deal field {number}.colour: red\n" for number in range(1, 6))
    assert slip("game colour-capers\n" + deals)[:2] == ("illegal", 6)


SAVED_AS = {
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "cr": lambda t: t.replace("\n", "\r"),
    "mixed": lambda t: t.replace("\n", "\r\n", 5),
    "bom": lambda t: "\ufeff" + t,
    "tabs": lambda t: t.replace("\n  ", "\n\t"),
    "no indentation": lambda t: "\n".join(line.strip() for line in t.split("\n")),
    "trailing spaces": lambda t: t.replace("\n", "  \n"),
    "no last newline": lambda t: t.rstrip("\n"),
    "blank lines": lambda t: "\n\n" + t.replace("\n", "\n \n"),
    "decomposed accents": lambda t: unicodedata.normalize("NFD", t),
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("recorded", [False, True])
def test_a_trace_means_the_same_however_it_was_saved(tmp_path, way, recorded):
    clean = "game pig\nplayers Jörg, Ben\nturn 1: Jörg\n  roll die: 4\n  Jörg act: hold\n"
    expected = ruleplay.replay(clean).play.trace()
    path = tmp_path / "x.trace"
    path.write_bytes(SAVED_AS[way](expected if recorded else clean).encode())
    found = ruleplay.replay(path)
    assert found.divergence is None
    assert body(found.play.trace()) == body(expected)


@pytest.mark.parametrize(
    ("typed", "code", "line"),
    [
        ("\n", "bad-trace", 1),
        ("players Ann, Ben\nroll die: 3\n", "bad-trace", 1),
        ("trace 2\ngame pig\n", "version", 1),
        ("game pgi\n", "missing-file", 1),
        ("game pig\ngame pig\n", "duplicate", 2),
        ("game pig\nroll die: 3\nplayers Ann, Ben\n", "bad-trace", 3),
        ("game pig\nplayers Ann\n", "player-count", 2),
        ("game pig\nset target = 1\n", "bad-option", 2),
        ("game safiras, variant both-dice\nvariant number-die\n", "duplicate", 2),
        ("game pig\nroll by foot\n", "bad-trace", 2),
        ("game pig\nroll die 3\n", "syntax", 2),
        ("game kuhn-poker\ndeal Player1.card: ?\n", "hidden-value", 2),
    ],
)
def test_a_trace_that_cannot_be_read_says_where(typed, code, line):
    with pytest.raises(ruleplay.RuleplayError) as raised:
        ruleplay.replay(typed)
    (found,) = raised.value.diagnostics
    assert (found.code, found.span.line) == (code, line)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("players 3", "Write their names"),
        ("players Mary Ann, Ben", 'Write "Mary Ann" in quotes'),
        ("players Ben, Dr. No, Cy  # three", 'Write "Dr. No" in quotes'),
        ("roll: 3", "which die"),
        ("Wurf number_die 3", "like this: Wurf number_die: 3"),
        ("Dann gab es Kuchen", 'A remark begins with "#"'),
        ("expect Ann wins", "belongs in an example"),
        ("Ann wins!", "follows from its inputs"),
        ('"What an evening"', 'begins with "#"'),
        ("Ann.pawns[1].place: 4", "Ann.pawns[1].place: ... -> 4"),
        ("give: Ann, Ben", "begins with the player"),
        ("Wurf: rot, 6", "which die"),
        ("Käthe gewinnt!", "follows from its inputs"),
    ],
)
def test_a_line_in_a_form_of_ones_own_is_told_the_right_one(line, advice):
    with pytest.raises(ruleplay.RuleplayError) as raised:
        ruleplay.replay(f"game safiras\n{line}\n")
    (found,) = raised.value.diagnostics
    assert (found.code, found.span.line) == ("syntax", 2)
    assert advice in f"{found.message} {found.help}"


def test_the_variant_may_have_its_own_line_and_a_heading_a_bare_colon():
    found = ruleplay.replay("game safiras\nvariant number-die\nturn 1:\nroll number_die: 4\n")
    assert (found.divergence, found.play.values()["Player1.dragon"]) == (None, 4)


def test_writing_back_keeps_every_comment_where_it_was():
    typed = text("""
        # Friday, at Grandma's
        game safiras
        players Johanna, "Mark #2"  # he is the younger
        # She blew on the dice.
        roll number_die: 3  # off the table
        roll colour_die: red
        Johanna keep: colour_die
        # Then supper.
        """)

    def written_back(trace):
        found = ruleplay.replay(trace)
        return trace_text(found.play, with_rules=True, comments=found.comments())

    once = written_back(typed)
    assert body(once) == text("""
        # Friday, at Grandma's
        # he is the younger
        trace 1
        game safiras, variant both-dice
        players Johanna, "Mark #2"

        turn 1: Johanna
          roll colour_die: red
          # She blew on the dice.
          roll number_die: 3  # off the table
          Johanna keep: colour_die
            Johanna.dragon: start -> 1
          Johanna give: "Mark #2"
            "Mark #2".dragon: start -> 3 via 1, 2

        turn 2: "Mark #2"

        # Then supper.
        # The game is unfinished in turn 2.
        """)
    assert written_back(once) == once
