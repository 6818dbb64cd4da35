"""What holds for every shipped rule file."""

import re

import pytest

from tests.helpers import RULESETS, SHIPPED_FILES

MOST_LINES = {
    "safiras": 130,
    "colour-capers": 180,
    "tic-tac-toe": 20,
    "hex": 25,
    "pig": 25,
    "snakes-and-ladders": 35,
    "ludo": 80,
    "backgammon": 80,
    "courtiers": 70,
    "guilds": 150,
    "hearts": 60,
    "reversi": 30,
}


def lines_of_rules(path):
    text = re.sub(
        r"^(?:example|strategy) .*\n(?:(?:  .*)?\n)*", "", path.read_text(), flags=re.MULTILINE
    )
    text = re.sub(r"^(kind \w+ with .*\n)(?:  .*\n)*", r"\1", text, flags=re.MULTILINE)
    return [line for line in text.splitlines() if line.strip()[:1] not in ("", '"', "#")]


@pytest.mark.parametrize(("game", "most"), MOST_LINES.items())
def test_rule_files_stay_short(game, most):
    assert len(lines_of_rules(RULESETS / game / f"{game}.rules")) <= most


def test_lines_fit_the_page():
    lines = [line for path in SHIPPED_FILES for line in path.read_text().splitlines()]
    assert [line for line in lines if len(line) > 100] == []
