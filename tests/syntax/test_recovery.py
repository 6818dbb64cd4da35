"""The tables that syntax errors are classified by, held to the grammar."""

import textwrap

import pytest
from lark import Token, Tree

from benchmarks import mutations
from ruleplay import RuleplayError
from ruleplay.diagnostics.spans import Source
from ruleplay.syntax import lalr
from ruleplay.syntax.lexer import lay_out
from ruleplay.syntax.parser import parse_rules, parse_trace
from ruleplay.syntax.recovery.examples import PLACES, SLIPS, TRACE_FORMS
from tests.helpers import RULESETS
from tools.parser_tables import lark_parser


def errors(text):
    try:
        parse_rules(Source("slip.rules", text))
    except RuleplayError as problem:
        return problem.diagnostics
    return ()


@pytest.mark.parametrize(
    ("key", "broken", "mended"), [(key, *pair) for key, pairs in SLIPS.items() for pair in pairs]
)
def test_each_broken_example_gets_its_wording_and_its_mended_line(key, broken, mended):
    def under(head, text):
        return head + textwrap.indent(text, "  " * bool(head))

    heads = ("turn:\n", "", "board b:\n", 'example "e":\n')
    head = next(head for head in heads if not errors(under(head, mended)))
    (found,) = errors(under(head, broken))
    assert found.key == key
    assert found.help.removeprefix("Write it like this: ") in map(str.strip, mended.split("\n"))


@pytest.mark.parametrize(
    ("head", "form"), [(head, form) for head, forms in PLACES.values() for form in forms]
)
def test_each_form_that_is_shown_can_be_read(head, form):
    types = [token.type for token in lay_out(Source("form", head + form), "rule_file")]
    line = types[: len(types) - types[::-1].index("_NL")]
    assert lalr.advance(lalr.first_states("rule_file"), line)[0] == len(line)


def test_each_form_of_a_trace_can_be_read():
    assert len(parse_trace(Source("forms", "\n".join(TRACE_FORMS))).lines) == len(TRACE_FORMS)


@pytest.mark.parametrize("game", ["safiras", "colour-capers", "ludo", "kuhn-poker"])
def test_the_tables_give_the_tree_that_lark_gives(game):
    source = Source(game, (RULESETS / game / f"{game}.rules").read_text(encoding="utf-8"))
    tokens = list(lay_out(source, "rule_file"))
    names = {terminal.pattern.value: terminal.name for terminal in lark_parser().terminals}
    running = lark_parser().parse_interactive("", "rule_file")
    for token in tokens:
        theirs = running.feed_token(Token(names.get(token.type, token.type), token.text))
    assert (
        lalr.build(source, "rule_file", tokens, lambda rule, _, parts: Tree(rule, parts)) == theirs
    )


def test_a_sample_of_the_mutation_benchmark():
    verdicts = [mutations.judge(mutant) for mutant in mutations.mutants(40, seed=1)]
    assert [one.mutant[:3] for one in verdicts if one.outcome == "crashed"] == []
    assert mutations.share_marked(verdicts) >= 0.95


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("ability built of Weißer Trüffel:\n  roll die", "weißer_trüffel"),
        ("ability built of Oma Ursels Rezept:\n  roll die", "oma_ursels_rezept"),
    ],
)
def test_a_cards_title_is_offered_as_its_name(line, name):
    (found,) = errors(line)
    assert found.help.endswith(f'write "{name}".')
