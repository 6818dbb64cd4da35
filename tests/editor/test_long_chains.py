"""A chain of 1,000 `otherwise if` is flat for every tool of the editor."""

from pygments.token import Token

from ruleplay.diagnostics.spans import Source
from ruleplay.editor import lookup
from ruleplay.editor.formatter import format_checked
from ruleplay.editor.highlight import RulesLexer

CHAIN = (
    'game "Chain"\nplayers 2\nthe table has n: Number\n\nturn:\n  if n is 0: n = 1\n'
    + "".join(f"  otherwise if n is {n}: n = {n + 1}\n" for n in range(1, 1001))
    + "  otherwise: active wins\n"
)


def test_it_is_formatted():
    assert format_checked(Source("a", CHAIN.replace(" = ", "=").replace("  ", "\t"))) == CHAIN


def test_it_is_coloured():
    tokens = list(RulesLexer().get_tokens(CHAIN))
    assert tokens.count((Token.Keyword, "otherwise")) == 1001


def test_a_name_in_its_last_branch_has_a_meaning():
    (found,) = lookup.meaning_at(Source("a", CHAIN), 1006, 16).symbols
    assert found.heading == "the table has n: Number"
