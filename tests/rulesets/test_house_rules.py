"""What holds for every shipped house rule."""

import re

import pytest

from ruleplay.model.setup import Setup
from ruleplay.sources.layers import open_stack
from ruleplay.sources.loader import shipped_games, shipped_house_rules
from ruleplay.traces.examples.runner import examples_of, run_example
from tests.helpers import RULESETS, stack_from
from tests.rulesets.test_shipped import lines_of_rules

each_house_rule = pytest.mark.parametrize(
    ("game", "rule"),
    [(game, rule) for game in shipped_games() for rule in shipped_house_rules(game)],
)
DIFFERENT_PLAY = {"example-failed", "illegal-move", "unexpected-input", "different-turn"}


def problems_of_own_examples(stack):
    for example in examples_of(stack[-1]):
        yield from run_example(stack, example, Setup()).problems


@each_house_rule
def test_its_examples_pass(game, rule):
    assert list(problems_of_own_examples(open_stack(game, [rule]))) == []


each_of_a_match = pytest.mark.parametrize(
    "name",
    [
        *("ludo/teams", "safiras/play-on", "mau-mau/best-of-three", "colour-capers/ten-rounds"),
        "safiras/catch-up",
    ],
)


@each_of_a_match
def test_changing_the_shape_of_a_match_takes_few_lines(name):
    assert len(lines_of_rules(RULESETS / f"{name}.rules")) <= 15


@each_of_a_match
def test_changing_the_shape_of_a_match_copies_no_line_of_the_base(name):
    """But for the head of an event's block, which says only when it runs."""
    game = name.partition("/")[0]
    own, base = (
        {line.strip() for line in lines_of_rules(RULESETS / f"{path}.rules")}
        for path in (name, f"{game}/{game}")
    )
    assert {line for line in own & base if not re.fullmatch(r"(on|when) [^:]*:", line)} == set()


@each_house_rule
def test_an_example_fails_without_it(game, rule):
    """It must fail for how the game goes, not for a name that only the house rule declares."""
    text = (RULESETS / game / f"{rule}.rules").read_text()
    extends = re.search(r"^extends .*\n", text, re.MULTILINE)[0]
    examples = re.sub(r"(refuse .*) by \w+", r"\1", text[text.index("\nexample ") :])
    for option in re.findall(r"^option (\w+)", text, re.MULTILINE):
        examples = re.sub(rf"  set {option} = .*\n", "", examples)
    without = stack_from(f'game "Without"\n{extends}{examples}')
    assert any(problem.code in DIFFERENT_PLAY for problem in problems_of_own_examples(without))
