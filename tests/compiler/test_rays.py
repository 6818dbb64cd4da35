"""Rays on every sort of board, and questions about them that are asked of all fields at once."""

import random

import pytest

from ruleplay.compiler.lower.whole_board import Question
from ruleplay.diagnostics.record import RuleplayError
from tests.helpers import game_from

ROADS = """
  track 1 to 9
  fields 10 to 12
  link 2 to 10, 10 to 11, 11 to 12, 12 to 6 by east
  link 1 to 4, 4 to 7 by west
kind Direction: east, west"""
BOARDS = ["grid 8 by 8", "grid 12 by 11", "hexagons 4", "grid 5 by 5\n  remove fields c3", ROADS]
QUESTIONS = [
    "beyond(f, east, a) in b",
    "beyond(f, way, a) is none",
    "beyond(f, west, a) is mark or ahead(f, -2, east) in b",
    "any(beyond(f, d, a) in b and ahead(f, 1, d) in a for each d in Direction)",
    "all(ahead(f, 1, d) not in b for each d in Direction)",
    "ray(f, west) in a",
    "mark in ray(f, Direction, a + b)",
    "ray(f, way, a) - b is empty",
    "any(g in ray(f, east) where ahead(g, 1, west) in b)",
    "any(reach(f) - a) and f not in b",
    "any(ray(f, d in Direction where beyond(f, d, a) in b, a))",
    "any(ahead(f, 1, d in {way, west} where f in a)) and any(reach(mark) + reach(f))",
    "ahead(f, 0, east) in a and not any(ahead(f, 200, Direction))",
]


def asking(board, *questions):
    """The fields for which each question holds: selected from a set, and then one by one."""
    game = f"""game "T"\nplayers 1\nboard main:\n  {board.strip()}
the table has a: set of Field
the table has b: set of Field
the table has mark: Field = first(fields)
the table has way: Direction = east
die die: 1 to 8
define reach(from_here: Field):
  let next = ahead(from_here, 1, {{east, west}})
  next + ray(from_here, east, b) if from_here in a
  {{}} otherwise
"""
    lines = ["for each f in fields:", "  roll die", "  if die <= 5: add f to a"]
    lines += ["  if die in 5 to 7: add f to b", "  if die is 6: mark, way = f, after(way)"]
    for number, question in enumerate(questions):
        game += f"the table has at_once{number}: set of Field\n"
        game += f"the table has each{number}: set of Field\n"
        lines += [f"at_once{number} = f in fields where {question}"]
        lines += ["for each f in fields:", f"  if {question}: add f to each{number}"]
    game = game_from(game + "turn:\n  " + "\n  ".join([*lines, "active wins\n"]))
    for index in range(3):
        play = game.start(0, index)
        while play.next:
            play.step()
        values = play.values()
        yield [(values[f"at_once{n}"], values[f"each{n}"]) for n in range(len(questions))]


@pytest.fixture
def answered(monkeypatch):
    """For each question that was put to the whole board, whether that could be done."""
    found, where = [], Question.where

    def spy(*arguments):
        found.append(answer := where(*arguments))
        return answer

    monkeypatch.setattr(Question, "where", spy)
    return found


@pytest.mark.parametrize(
    "board",
    [pytest.param(one, marks=[pytest.mark.slow] * ("12 by" in one)) for one in BOARDS],
    ids=["square", "large", "hexagon", "hole", "roads"],
)
def test_all_fields_at_once_agree_with_one_by_one(board, answered):
    for answers in asking(board, *QUESTIONS):
        for question, (at_once, one_by_one) in zip(QUESTIONS, answers, strict=True):
            assert at_once == one_by_one, question
        assert any(at_once for at_once, _ in answers)
    if board != ROADS:
        assert len(list(filter(None, answered))) >= len(QUESTIONS)


def test_what_could_fail_is_asked_field_by_field(answered):
    guarded = "ahead(f, 1, east) is not none and ahead(ahead(f, 1, east), 1, north) in a"
    spared = "ahead(f, 9, east) in a and 1 / (count(a) - count(a)) is 1"
    for answers in asking("grid 4 by 4", guarded, spared):
        assert all(at_once == one_by_one for at_once, one_by_one in answers)
    assert answered == [None, None]
    with pytest.raises(RuleplayError, match="none"):
        list(asking("grid 4 by 4", "ahead(ahead(f, 1, east), 1, north) in a"))


def results(board, *expressions):
    text = f'game "T"\nplayers 1\nboard main:\n  {board.strip()}\n'
    for number in range(len(expressions)):
        text += f"the table has r{number}: list of up to 20 Field\n"
    text += "turn:\n" + "".join(f"  r{n} = {one}\n" for n, one in enumerate(expressions))
    values = game_from(text + "  active wins\n").start().values()
    return [list(values[f"r{number}"]) for number in range(len(expressions))]


def test_a_ray_follows_labelled_links_and_else_the_plain_ones():
    rays = ["ray(1, east)", "ray(1, west)", "ray(6, none)", "between(2, field 7)"]
    rays += ["between(1, field 8)", "between(8, field 1)"]
    assert results(ROADS, *rays) == [
        [2, 10, 11, 12, 6, 7, 8, 9],
        [4, 7, 8, 9],
        [7, 8, 9],
        [3, 4],
        [4, 7],
        [],
    ]


def test_a_ray_that_goes_round_meets_no_field_twice():
    rays = ["ray(3, none)", "ray(start, none)", "between(4, field 2)"]
    rays += ["beyond(3, [way], fields)", "beyond(3, [way], {4, 1})"]
    board = "ring 1 to 4\n  track start, 1\n  link start to 2 by way\nkind Way: way"
    assert results(board, *rays) == [[4, 1, 2], [1, 2, 3, 4], [1], [], [2]]


def test_rays_on_hexagons():
    rays = ["ray(a1, north_east)", "ray(c1, north_west)", "between(c1, a3)", "between(a1, c3)"]
    assert results("hexagons 3 by 3", *rays) == [["a2", "a3"], ["b2", "a3"], ["b2"], []]


QUEEN = """
game "Queen"
players 1
board main:
  grid 8 by 8
the table has queen: Field = d4
the table has own: set of Field
the table has others: set of Field
define vacant = fields - own - others - queen
setup scatter:
  for each f in fields - queen:
    roll die
    if die is 1: add f to own
    if die is 2: add f to others
die die: 1 to 6
turn:
  slide: active chooses goal from fields
  queen = goal
  active wins
rule straight for slide:
  "A queen goes in a straight line."
  must queen in ray(goal, Direction)
  "She jumps over nothing."
  must queen in beyond(goal, Direction, vacant)
rule not_own for slide:
  let mine = own
  "She captures no piece of her own."
  must goal not in mine
"""


def test_a_queen_slides_as_arithmetic_says_and_is_told_why_not():
    game, chooser = game_from(QUEEN), random.Random(1)
    for _ in range(4):
        play = game.start(chooser.getrandbits(30))
        while not hasattr(play.next, "options"):
            play.step()
        own, others, options = play.values()["own"], play.values()["others"], play.next.options
        for goal in (f"{column}{row}" for column in "abcdefgh" for row in range(1, 9)):
            across, up = ord(goal[0]) - ord("d"), int(goal[1]) - 4
            far = max(abs(across), abs(up))
            passed = (f"{chr(100 + across * n // far)}{4 + up * n // far}" for n in range(1, far))
            if not far or (across and up and abs(across) != abs(up)):
                reason = "straight line"
            elif any(field in own or field in others for field in passed):
                reason = "jumps over"
            else:
                reason = "her own" if goal in own else None
            assert (goal in options) == (reason is None)
            if reason:
                with pytest.raises(RuleplayError, match=reason):
                    play.apply(goal)


def test_a_game_may_use_the_words_as_its_own_names():
    play = game_from("""
        game "T"
        players 1
        the table has ray: Number = 2
        define beyond(n: Number) = n + 1
        turn:
          ray = beyond(ray)
          active wins
    """).start()
    assert play.values()["ray"] == 3


def test_a_kind_of_numbers_may_be_called_ray():
    play = game_from("""
        game "T"
        players 1
        kind Ray: 1 to 5
        each ray has length: Number = 2 * ray
        score = ray(3).length
        turn: active wins
    """).start()
    assert play.result.scores == (6,)
