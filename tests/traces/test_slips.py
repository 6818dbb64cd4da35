"""All slips of a typed trace are told at once, each at its own place."""

import pytest

import ruleplay
from ruleplay.diagnostics.spans import Source
from ruleplay.traces.rejudge.other_rules import Changes
from ruleplay.traces.replay import replay_source, sharing_games

MAKE = sharing_games()
TURNS = [
    ("yellow", 2, "number_die"),
    ("green", 4, "colour_die"),
    ("green", 5, "colour_die"),
    ("red", 6, "number_die"),
    ("red", 4, "number_die"),
    ("blue", 5, "number_die"),
]
LINES = [
    line
    for at, (colour, number, kept) in enumerate(TURNS)
    for line in (
        f"roll colour_die: {colour}",
        f"roll number_die: {number}",
        f"{('Ann', 'Ben')[at % 2]} keep: {kept}",
    )
]
"""Line n of the trace is `LINES[n - 3]`."""


def replayed(lines, game="safiras"):
    source = Source("x.trace", "\n".join([f"game {game}", "players Ann, Ben", *lines]))
    return replay_source(source, Changes(), MAKE)


def slips(lines, game="safiras"):
    return [(slip.line, slip.message) for slip in replayed(lines, game).slips]


def test_the_game_itself_is_right():
    assert slips(LINES) == []


@pytest.mark.parametrize("at", range(9))
def test_a_missing_line_is_told_where_it_belongs(at):
    (slip,) = replayed(LINES[:at] + LINES[at + 1 :]).slips
    assert (slip.kind, slip.message) == ("missing", "A line is missing above this one.")
    assert slip.line == at + 3
    assert f'"{LINES[at].partition(" keep")[0].partition(":")[0]}' in slip.diagnostic.help


def test_a_missing_turn_is_told_before_the_rolls_that_hide_it():
    found = replayed(LINES[:3] + LINES[6:])
    assert (found.divergence.line, found.stop.line) == (6, 8)
    assert [slip.message for slip in found.slips] == ["A turn of Ben is missing above this line."]


@pytest.mark.parametrize("numbers", [(1, 3, 4, 5, 6), (1, 2, 3, 4, 5)])
def test_a_missing_turn_is_one_slip_however_the_others_are_numbered(numbers):
    lines = LINES[:3] + LINES[6:]
    for at, number in reversed([*enumerate(numbers)]):
        lines.insert(3 * at, f"turn {number}")
    assert slips(lines) == [(7, "A turn of Ben is missing above this line.")]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (LINES[:4] + LINES[3:], (7, "This line repeats line 6.")),
        (LINES[:6] + LINES[3:], (9, "The lines from here to line 11 repeat those from line 6 on.")),
        (
            [*LINES[:4], LINES[5], LINES[4], *LINES[6:]],
            (7, "This line and line 8 are in the wrong order."),
        ),
        (
            LINES[:3] + LINES[6:9] + LINES[3:6] + LINES[9:],
            (6, "The turn that begins in line 9 belongs above this line."),
        ),
    ],
)
def test_doubled_and_swapped_lines_are_one_slip(lines, expected):
    assert slips(lines) == [expected]


def test_slips_of_several_sorts_come_together():
    lines = [*LINES]
    lines[0], lines[14], lines[16] = "roll colour_die: rde", "Anm keep: number_die", "roll die: 2"
    del lines[7]
    assert [line for line, _ in slips(lines)] == [3, 10, 16, 18]


def test_a_misspelt_line_does_not_hide_a_missing_turn_above_it():
    lines = [*LINES[:3], *LINES[6:9], "roll colour_die: rde", *LINES[10:12]]
    first, second = replayed(lines).slips
    assert (first.line, first.message) == (6, "A turn of Ben is missing above this line.")
    assert (second.line, second.diagnostic.help[:19]) == (9, 'Did you mean "red"?')


def test_a_name_that_is_always_misspelt_is_one_slip():
    assert slips([line.replace("Ben", "Benn") for line in LINES]) == [
        (8, 'There is no player called "Benn".')
    ]


def test_two_moves_against_the_rules_are_both_told():
    marks = ["Ann mark: a1", "Ben mark: a1", "Ann mark: b2", "Ben mark: c1", "Ann mark: b2"]
    assert [line for line, _ in slips(marks, "tic-tac-toe")] == [4, 7]


def test_what_follows_from_a_wrong_roll_is_not_told():
    lines = ["roll die: 3", "Ann act: roll", "roll die: 2", "Ann act: hold", "Ann.points: 0 -> 6"]
    lines += ["roll die: 1", "roll die: 2", "Ann act: hold", "Ann.points: 6 -> 8"]
    assert [line for line, _ in slips(lines, "pig")] == [7]


def test_unreadable_lines_come_with_the_other_slips():
    lines = ["roll colour_die red", *LINES[1:7], *LINES[8:-1], "Ben keeps: number_die"]
    with pytest.raises(ruleplay.RuleplayError) as raised:
        replayed(lines)
    assert [(found.line, found.code) for found in raised.value.diagnostics] == [
        (3, "syntax"),
        (10, "unexpected-input"),
        (19, "unknown-name"),
    ]


def test_where_the_place_is_in_doubt_both_ends_are_shown():
    cards = ["seven_of_clubs", "eight_of_clubs", "nine_of_clubs", "ten_of_clubs"]
    lines = [f"deal Ann.hand: {card}" for card in cards]
    lines += [f"deal Ben.hand: {card.replace('clubs', 'hearts')}" for card in cards]
    lines += ["deal Ben.hand: ace_of_spades", "deal top: ten_of_spades"]
    (slip,) = replayed(lines, "mau-mau").slips
    assert [slip.line, *(span.line for span, _ in slip.diagnostic.related)] == [7, 3]
