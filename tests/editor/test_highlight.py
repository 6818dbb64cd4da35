import json
import re

import pytest
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Token

from ruleplay.editor import highlight
from ruleplay.editor.highlight import RulesLexer, TraceLexer
from ruleplay.syntax.tables import keywords
from tests.helpers import ROOT, SHIPPED_FILES, run_cli

EXTENSION = ROOT / "editors" / "vscode"
MARKET = (ROOT / "tests" / "editor" / "market.rules").read_text()
CARD_LINES = {
    "language de": "language",
    'call coins: "coin", "coins"': "call",
    'tell bid if offer > 3: "{player} bids high."': "tell if",
    "measure wealth = player.coins": "measure",
    "pace: 6 seconds a roll": "pace seconds a roll",
    "teams are secret": "teams are secret",
    "  if done: active finishes": "if finishes",
    "  active secretly rolls die": "secretly rolls die",
    "  put last(market) under stock": "put under",
    "  draw from stock to discards": "draw from to",
    "  draw (n - 1) from stock to hand": "draw from to",
    "round ending paying: shuffle stock": "round ending shuffle",
    "replace ability played of each card: end round": "replace ability of each end round",
    "remove ability played of forge": "remove ability of",
    "the round has s: pile of up to 1 C, face down": "the round has pile of up to face down",
    "players play for a low score, in teams": "players play for a low score, in teams",
    "score = a, then -b": "score then",
    'kind Card from "a.ods", sheet "B" with cost': "kind from sheet with",
    "  drop: active chooses any junk from hand": "chooses any from",
    "  drop: active chooses up to 2 junk from hand": "chooses up to from",
    "  Ann.hand -> under stock: 7": "under",
    "shape bar: 3 in a row": "shape in a row",
    "shape hook: a1, a2, b1 or mirrored": "shape or mirrored",
    # The same words as a game's own names.
    "  let shape = row + mirrored": "let",
    "procedure draw:": "procedure",
    "  draw": "",
    "  reveal sheet": "reveal",
    "  draw(2)": "",
    "  if out: shuffle without events": "if without events",
    "  round += 1": "",
    "  team wins": "wins",
    "  show plays next": "plays next",
    "  while round > deep or under is out: put": "while or is",
    "kind Step: draw, put, round, pile": "kind",
    "  for each team in teams: reveal pile": "for each in reveal",
    "  add round to rolls": "add to",
}


def coloured(text, kind, lexer=RulesLexer):
    return [word for token, word in lexer().get_tokens(text) if token is kind]


def test_the_lexer_has_the_keywords_of_the_lark_grammar():
    assert set(highlight.KEYWORDS) == keywords()
    in_use = " ".join(coloured(MARKET + "\n".join(CARD_LINES), Token.Keyword)).split()
    for word in keywords():
        assert next(RulesLexer().get_tokens(f"{word} 1"))[0] in Token.Keyword or word in in_use, (
            word
        )
        assert next(RulesLexer().get_tokens(f"{word}é 1"))[0] is Token.Name, word


def test_the_textmate_grammar_has_the_keywords_of_the_lark_grammar():
    written = json.loads((EXTENSION / "ruleplay.tmLanguage.json").read_text())
    assert written == highlight.textmate_grammar(), "Run `make editors`."
    patterns = " ".join(rule["match"] for rule in written["patterns"])
    assert keywords() <= set(re.findall("[a-z]+", patterns))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("die die: 1 to 6", "die to"),
        ("  roll die", "roll"),
        ("  if die is 6: go to phase rolling", "if is go to phase"),
        ("  step: active chooses move from first(fields), or stop", "chooses from or"),
        ("  move active.ring for die steps without events", "move for steps without events"),
        ("  Ann step: roll", ""),
        ("extends four-in-a-row, variant both-dice", "extends variant"),
        ("  otherwise: game ends in a draw", "otherwise game ends in a draw"),
        ('  let island = "if" # or', "let"),
        *CARD_LINES.items(),
    ],
)
def test_a_keyword_that_is_used_as_a_name_is_not_coloured(line, expected):
    assert " ".join(coloured(line, Token.Keyword)) == expected


def test_sentences_text_and_comments_are_told_apart():
    text = 'game "No. #1" # best\n  "Say \\"hi\\"." # why\n  "half typed\nplayers 2'
    assert coloured(text, Token.String.Double) == ['"No. #1"']
    assert coloured(text, Token.String.Doc) == ['"Say \\"hi\\"."', '"half typed']
    assert coloured(text, Token.Comment.Single) == ["# best", "# why"]
    assert coloured(text, Token.Keyword) == ["game", "players"]


def test_every_character_of_the_shipped_files_and_of_a_trace_has_a_role(tmp_path):
    trace = tmp_path / "game.trace"
    run_cli("run", "safiras", "--seed", 1, "--trace", trace)
    for path in (*SHIPPED_FILES, trace):
        text = path.read_text(encoding="utf-8")
        tokens = list((TraceLexer if path is trace else RulesLexer)().get_tokens(text))
        assert "".join(word for _, word in tokens).strip() == text.strip()
        assert [word for token, word in tokens if token in (Token.Text, Token.Error)] == []


def test_pygments_finds_the_lexers_by_file_name():
    assert type(get_lexer_for_filename("pig.rules")) is RulesLexer
    assert type(get_lexer_for_filename("friday.trace")) is TraceLexer
    assert type(get_lexer_by_name("ruleplay")) is RulesLexer


def test_the_extension_names_files_that_are_there():
    manifest = json.loads((EXTENSION / "package.json").read_text())
    assert (EXTENSION / manifest["main"]).is_file()
    for language in manifest["contributes"]["languages"]:
        assert json.loads((EXTENSION / language["configuration"]).read_text())
    for grammar in manifest["contributes"]["grammars"]:
        written = json.loads((EXTENSION / grammar["path"]).read_text())
        assert written["scopeName"] == grammar["scopeName"]
