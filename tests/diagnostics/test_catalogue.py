"""docs/diagnostics.md, the messages and the code that raises them agree."""

import re

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.messages import MESSAGES
from tests.helpers import ROOT

PAGE = (ROOT / "docs/diagnostics.md").read_text(encoding="utf-8")
SOURCE = "".join(
    path.read_text(encoding="utf-8")
    for folder in ("interpreter", "cli")
    for path in (ROOT / folder).rglob("*.py")
    if path.parent.name != "messages"
)


def test_each_code_has_a_section_with_an_example_that_gives_it():
    _, *parts = re.split(r"(?m)^### `(.+)`$", PAGE)
    assert sorted(parts[::2]) == sorted({key.partition(".")[0] for key in MESSAGES})
    for code, text in zip(parts[::2], parts[1::2], strict=True):
        assert re.search(
            rf"(?ms)^\$ ruleplay .*((error|warning)\[{code}\]|code.: .{code})", text
        ), code


def test_each_key_that_is_raised_has_a_wording():
    raised = re.findall(r'\b(?:error|diagnostic|warning|fault|_at|Mend)\(\s*"([a-z.-]+)"', SOURCE)
    assert len(raised) > 100
    assert set(raised) - set(MESSAGES) == set()


def test_no_wording_has_jargon():
    jargon = re.compile(r"\b(token|parser?|lexer|identifier|literal|operand|boolean|null)\b", re.I)
    assert [key for key, texts in MESSAGES.items() if jargon.search(" ".join(texts))] == []


def test_the_page_states_the_limits_of_a_file():
    table = PAGE[PAGE.index("## Limits") : PAGE.index("## Files and commands")]
    stated = set(re.findall(r"(?m)\| ([0-9,]+) \|$", table))
    # The others bound what a flag may ask for, and stand with their commands.
    of_files = [n for n in vars(limits) if n.isupper() and not n.startswith(("MOST_", "DEFAULT_"))]
    assert [name for name in of_files if f"{getattr(limits, name):,}" not in stated] == []
