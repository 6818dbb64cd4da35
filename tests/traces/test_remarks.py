"""What ruleplay writes into a trace as a comment is not taken for a person's."""

import pytest

from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say
from ruleplay.traces import seal
from ruleplay.traces.comments import keeps_comments

FACTS = {"count": 2, "winners": ["Ann"], "line": 7, "checksum": 255}
KEYS = ["outcome/in-turn", "outcome/open", "outcome/win", "outcome/shared-win", "outcome/draw"]
KEYS += ["outcome/loss", "trace/breakdown", "trace/stopped-at", "trace/seal"]
STORED = ["Here the rules break down.", "Ann and Ben win after 1 turn. Scores: Ann 1, Ben 1."]


@pytest.mark.parametrize("remark", [*STORED, *(say(key, **FACTS) for key in KEYS)])
def test_a_closing_remark_may_be_written_afresh(remark):
    empty = Source("new", "trace 1\ngame pig\n")
    assert keeps_comments(Source("old", f"trace 1\ngame pig\n# {remark}\n"), empty)
    assert not keeps_comments(Source("old", "trace 1\ngame pig\n# What a game!\n"), empty)


def test_any_edit_breaks_a_seal():
    text = seal.sealed("trace 1\ngame pig\n")
    assert seal.is_intact(text)
    edits = [text.replace("pig", "Pig"), text.replace("may", "must"), text + "\n", text[:-1], ""]
    assert not any(map(seal.is_intact, edits))
