"""Writes the parts of the manual that the program itself knows: flags, diagnostics and games.

Such a part stands between `<!-- make docs: NAME -->` and `<!-- end -->`.
"""

import json
import re
import shlex
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import chdir
from itertools import starmap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
from click.testing import CliRunner

from ruleplay.cli import language
from ruleplay.cli.main import COMMANDS, ruleplay
from ruleplay.diagnostics.record import diagnostic
from ruleplay.diagnostics.words import say
from ruleplay.sources.loader import shipped_house_rules

ROOT = Path(__file__).parent.parent
CODES: dict[str, dict[str, dict[str, Any]]] = tomllib.loads(
    (ROOT / "tools/diagnostic_codes.toml").read_text(encoding="utf-8")
)
"""By the heading that they stand under."""

_PART = re.compile(r"(<!-- make docs: ([a-z-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_SHARED_FROM = 3
"""A flag that so many commands have, with the same help, is described once."""
_ANY = 10**9
"""Nobody needs to be told of a limit this high."""


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (headings, *rows)]
    return "\n".join(
        [f"| {lines[0]} |", "|---" * len(headings) + "|", *(f"| {row} |" for row in lines[1:])]
    )


def _as_text(words: str) -> str:
    return re.sub(r"([*<\[])", r"\\\1", words)


def _output(*arguments: str) -> str:
    return CliRunner().invoke(ruleplay, arguments, catch_exceptions=False).output


def _flags(context: click.Context) -> Iterator[tuple[str, str]]:
    for flag in context.command.params:
        if isinstance(flag, click.Option) and (record := flag.get_help_record(context)):
            extra = flag.get_help_extra(context)
            words = [_as_text(flag.help or "")]
            if "default" in extra:
                words.append(f"Default: `{extra['default']}`.")
            if isinstance(flag.type, click.IntRange) and (flag.type.max or _ANY) < _ANY:
                words.append(f"At most {flag.type.max:,}.")
            if flag.required:
                words.append("Required.")
            yield f"`{record[0]}`", " ".join(words)


def commands() -> Iterator[str]:
    """From click."""
    root = click.Context(ruleplay)
    contexts = {
        name: click.Context(command)
        for name in COMMANDS
        if (command := ruleplay.get_command(root, name))
    }
    uses = Counter(flag for context in contexts.values() for flag in _flags(context))
    shared = [flag for flag, count in uses.items() if count >= _SHARED_FROM]
    yield "## Shared flags"
    yield _table(["Flag", "Does"], shared)
    for name, context in contexts.items():
        flags = [flag for flag in _flags(context) if uses[flag] < len(contexts)]
        usage = " ".join(["ruleplay", name, *context.command.collect_usage_pieces(context)[1:]])
        yield f"## {name}"
        yield f"`{usage}`: {_as_text(language.paragraphs_of(context.command.help or '')[0])}"
        if own := [flag for flag in flags if flag not in shared]:
            yield _table(["Flag", "Does"], own)
        if names := [flag[0].strip("`").split()[0] for flag in flags if flag in shared]:
            yield f"Shared: `{' '.join(names)}`"


def _finding(code: str, case: dict[str, Any]) -> tuple[str, str]:
    """The severity and the message of a code's example."""
    if "key" in case:
        return "error", diagnostic(case["key"], None).message
    for name, text in case.get("files", {}).items():
        Path(name).write_text(text, encoding=case.get("encoding", "utf-8"))
    said = _output(*shlex.split(case["command"]))
    if shown := re.search(rf"(error|warning)\[{code}\]: (.*)", said):
        return shown[1], shown[2]
    shown = re.search(rf'"(error|warning)",\s*"code": "{code}",\s*"message": (".*")', said)
    assert shown, f"`ruleplay {case['command']}` does not give {code}:\n{said}"
    return shown[1], json.loads(shown[2])


def _code_row(code: str, case: dict[str, Any]) -> list[str]:
    severity, message = _finding(code, case)
    words = [f"*{_as_text(message)}*", *case.get("note", "").split()]
    return [f"`{code}`" + (" (warning)" if severity == "warning" else ""), " ".join(words)]


def diagnostics() -> Iterator[str]:
    """Each with the message that the catalogues give for its example."""
    with TemporaryDirectory() as folder, chdir(folder):
        for heading, codes in CODES.items():
            yield f"## {heading}"
            yield _table(["Code", "For example"], starmap(_code_row, codes.items()))


def _groups() -> dict[str, list[dict[str, Any]]]:
    groups: dict[str, list[dict[str, Any]]] = {}
    for game in json.loads(_output("list", "--json"))["games"]:
        groups.setdefault(say(f"list/group/{game['group']}").rstrip(":"), []).append(game)
    return dict(sorted(groups.items()))


def _game_row(game: dict[str, Any]) -> list[str]:
    name, counts = game["name"], game["players"]
    return [
        f"[`{name}`](../../rulesets/{name}/{name}.rules)",
        " to ".join(map(str, dict.fromkeys([counts[0], counts[-1]]))),
        game["about"],
        ", ".join(f"`{rule}`" for rule in shipped_house_rules(name)),
    ]


def games() -> Iterator[str]:
    """As `ruleplay list` groups them."""
    for heading, members in _groups().items():
        yield f"## {heading}"
        yield _table(["Game", "Players", "About", "House rules"], map(_game_row, members))


def game_names() -> Iterator[str]:
    """For the README."""
    names = {group: [f"`{one['name']}`" for one in found] for group, found in _groups().items()}
    yield _table(["Sort", "Games"], [(group, ", ".join(found)) for group, found in names.items()])


_PARTS: dict[str, Callable[[], Iterator[str]]] = {
    "commands": commands,
    "diagnostics": diagnostics,
    "games": games,
    "game-names": game_names,
}


def pages() -> list[Path]:
    """All of the manual."""
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def current(text: str) -> str:
    """A page with its generated parts written anew."""
    return _PART.sub(lambda part: "\n\n".join([part[1][:-1], *_PARTS[part[2]](), part[3]]), text)


if __name__ == "__main__":
    for page in pages():
        page.write_text(current(page.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
