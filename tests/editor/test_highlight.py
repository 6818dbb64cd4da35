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


def coloured(text, kind, lexer=RulesLexer):
    return [word for token, word in lexer().get_tokens(text) if token is kind]


def test_the_lexer_has_the_keywords_of_the_lark_grammar():
    assert set(highlight.KEYWORDS) == keywords()
    for word in keywords():
        assert next(RulesLexer().get_tokens(f"{word} 1"))[0] in Token.Keyword, word
        assert next(RulesLexer().get_tokens(f"{word}é 1"))[0] is Token.Name, word


def test_the_textmate_grammar_has_the_keywords_of_the_lark_grammar():
    written = json.loads((EXTENSION / "ruleplay.tmLanguage.json").read_text())
    assert written == highlight.textmate_grammar(), "Run `make editors`."
    patterns = [
        rule["match"]
        for rule in written["patterns"]
        if rule["captures"].get("1", {}).get("name") == "keyword.control.ruleplay"
    ]
    listed = {word for pattern in patterns for word in re.findall(r"[:|](\w+)(?=[|)])", pattern)}
    assert listed == keywords()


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
