"""The games in rarer/ put constructs to other work than the shipped games do."""

from pathlib import Path

import pytest

from tests.helpers import run_cli

FILES = sorted((Path(__file__).parent / "rarer").glob("*.rules"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_game_is_sound(path):
    result = run_cli("check", "--deep", "--games", 200, "--max-states", 1000, path)
    assert result.stdout.endswith(f"{path.name}: ok\n"), result.output
