"""How soon the language server's diagnostics follow an edit, beside one `ruleplay check`."""

import time
from functools import partial
from itertools import count

from benchmarks.editor_client import Editor
from benchmarks.measure import RULEPLAY, in_turns, print_table, run, verdict
from ruleplay.sources import loader

GAME = "colour-capers"
ROUNDS = 9
EDITS = {
    "A new rule": ("rule added for step:\n  must active.coins + {n} > 0", False),
    "A misspelt name": ("rule added for step:\n  must active.cions + {n} > 0", True),
    "A half-typed line": ("rule added for step:\n  must max(active.coins + {n},", True),
}
"""What is added to the file, and whether that is a mistake."""


def main() -> None:
    """Prints the table."""
    source, serial = loader.DISK.find(GAME), count(1)
    assert source.path
    uri = source.path.resolve().as_uri()

    with Editor() as editor:

        def edit(addition: str, wrong: bool) -> float:
            # No two texts are the same, so nothing can be remembered from the last round.
            text = f"{source.text}\n{addition.format(n=next(serial))}\n"
            began = time.perf_counter()
            editor.write(uri, text)
            found = editor.diagnostics(uri)
            seconds = time.perf_counter() - began
            assert any(one.severity == 1 for one in found) == wrong, found
            return seconds

        editor.write(uri, source.text)
        editor.diagnostics(uri)
        check, *edits = in_turns(
            [
                lambda: run([*RULEPLAY, "check", GAME]).seconds,
                *(partial(edit, *case) for case in EDITS.values()),
            ],
            ROUNDS,
        )
    print_table(
        ("Edit", "Diagnostics after", f"`check {GAME}`", "Ratio", "Target", ""),
        (
            (name, f"{s:.3f} s", f"{check:.3f} s", f"{s / check:.2f}", "< 1", verdict(s < check))
            for name, s in zip(EDITS, edits, strict=True)
        ),
    )


if __name__ == "__main__":
    main()
