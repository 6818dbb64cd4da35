"""What the language means. Each file in semantics/ is a small game whose examples are the tests."""

from pathlib import Path

import pytest

from ruleplay.sources.layers import open_stack
from ruleplay.syntax import tree as syntax
from tests.helpers import run_cli

FILES = sorted((Path(__file__).parent / "semantics").glob("*.rules"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_examples_hold(path):
    declarations = open_stack(path)[-1].tree.declarations
    examples = sum(isinstance(node, syntax.Example) for node in declarations)
    result = run_cli("test", path)
    assert f"{examples} passed, 0 failed" in result.stdout, result.output
