"""The shipped tables are those of the grammar, and are all that the parser needs."""

import subprocess
import sys

from tools.parser_tables import FOLDER, generated


def test_the_tables_match_the_grammar():
    stale = [
        name for name, text in generated().items() if (FOLDER / name).read_text("utf-8") != text
    ]
    assert not stale, "Run `make tables`."


def test_a_check_loads_nothing_needless_and_leaves_no_file(tmp_path, monkeypatch):
    for name in ("XDG_CACHE_HOME", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    command = [sys.executable, "-X", "importtime", "-m", "ruleplay.cli", "check", "pig"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "pig: ok\n"
    large = ("lark", "babel", "numpy", "llvmlite", "ruleplay.runtime.play")
    assert [name for name in large if f" {name}\n" in done.stderr] == []
    assert list(tmp_path.iterdir()) == []
