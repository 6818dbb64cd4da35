"""Small broken files, each with its expected findings on their lines.

A file in errors/ holds many cases, each under a line `--- its name`. What stands above the first is
put before every case. `#! code: words` at the end of a line expects a finding with that code there,
whose text has those words. Missing and surplus findings both fail. A name that ends in `*` also
gets a snapshot of the source with the whole report.
"""

import re
from pathlib import Path

import pytest

from ruleplay import RuleplayError
from ruleplay.compiler.validate import validate
from ruleplay.diagnostics.spans import Source
from ruleplay.model.setup import Setup
from ruleplay.sources.layers import stack_of
from ruleplay.syntax.parser import parse_trace


def read_cases():
    for path in sorted((Path(__file__).parent / "errors").glob("*.txt")):
        shared, *parts = re.split(r"(?m)^--- (.+)\n", path.read_text(encoding="utf-8"))
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            label = f"{path.stem}-{re.sub(r'[^a-z0-9]+', '-', name.lower()).strip('-')}"
            yield name, pytest.param(path.stem, shared.rstrip("\n"), text, id=label)


CASES = list(read_cases())


def findings(topic, shared, text):
    whole = re.sub(r" *#!.*", "", f"{shared}\n{text}" if shared else text)
    try:
        if topic == "traces":
            parse_trace(Source("case.trace", whole))
            return []
        return validate(stack_of(Source("case.rules", whole)), Setup())
    except RuleplayError as problem:
        return list(problem.diagnostics)


@pytest.mark.parametrize(("topic", "shared", "text"), [case for _, case in CASES])
def test_findings_are_on_their_lines(topic, shared, text):
    lines = (f"{shared}\n{text}" if shared else text).split("\n")
    expected = [
        (number, code, words.strip())
        for number, line in enumerate(lines, 1)
        for code, _, words in (note.strip().partition(":") for note in line.split("#!")[1:])
    ]
    found = sorted(findings(topic, shared, text), key=lambda one: one.span.line)
    report = "\n".join(map(str, found))
    assert [(one.span.line, one.code) for one in found] == [e[:2] for e in expected], report
    for one, (_, _, words) in zip(found, expected, strict=True):
        labels = " ".join(str(label) for _, label in one.related)
        assert words in f"{one.message} {one.because} {one.help} {labels}", report
    assert not re.search(
        r"\b(_NL|_?INDENT|_?DEDENT|NAME|INT|STRING|STRAY|token)\b(?! ?[:_f])", report
    )


@pytest.mark.parametrize(("topic", "shared", "text"), [c for name, c in CASES if name[-1] == "*"])
def test_reports(topic, shared, text, snapshot):
    reports = "\n\n".join(map(str, findings(topic, shared, text)))
    assert f"{re.sub(r' *#!.*', '', text).rstrip()}\n\n{reports}" == snapshot
