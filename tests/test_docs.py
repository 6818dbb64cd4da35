"""Runs every snippet and command of the README and the manual, each page in an empty folder.

- A `rules` or `trace` block with `title="FILE"` is saved as that file. It must parse, unless its
  first line also says `broken`. With `continued` it is added to the end of that file.
  Its examples must hold, unless the page shows what `ruleplay test` makes of them.
- One without a title must be a piece of a shipped file, or parse by itself.
- In a `console` block each `$ ruleplay` line is run. The lines under it must follow each other in
  its output, and `...` stands for any number of lines. It must succeed, unless they show why not.
  - `python` blocks are run in one namespace a page.
- A block whose first line ends in `slow` is left to `make test-slow`.
"""

import re
import shlex
import textwrap
from pathlib import Path

import pytest

from ruleplay import RuleplayError
from ruleplay.cli.main import ruleplay
from ruleplay.diagnostics.spans import Source
from ruleplay.syntax.parser import parse_rules
from ruleplay.traces.read import read_trace
from tests.helpers import ROOT, SHIPPED_FILES, run_cli
from tools import manual

PAGES = manual.pages()
FENCE = re.compile(r"^( *)```(\w+)([^\n]*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
FINDING = re.compile(r"error|fehler|fail|another way|touched|wrong|\"ok\": false", re.IGNORECASE)


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


each_page = each_of(PAGES)


def flat(text):
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


def parses(parse, text):
    try:
        parse(Source("snippet", text))
    except RuleplayError:
        return False
    return True


def check_snippet(language, text):
    if language == "trace":
        read_trace(Source("snippet", text))
    elif not any(flat(text) in flat(path.read_text()) for path in SHIPPED_FILES):
        inside = textwrap.indent(text, "  ")
        forms = [text, *(f"{head}:\n{inside}" for head in ("turn", "board b", "event e"))]
        forms.append(f'example "e":\n{inside}')
        assert any(parses(parse_rules, form) for form in forms), text


def shows(output, expected):
    lines = [line.rstrip() for line in output.splitlines() if line.strip()]
    runs = re.split(r"^ *\.\.\.$", "\n".join(expected), flags=re.MULTILINE)
    at = 0
    for run in runs:
        wanted = [line.rstrip() for line in run.splitlines() if line.strip()]
        starts = range(at, len(lines) - len(wanted) + 1)
        found = next((n for n in starts if lines[n : n + len(wanted)] == wanted), None)
        if found is None:
            return False
        at = found + len(wanted)
    return True


def check_session(text):
    for session in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *expected = session.splitlines()
        program, *arguments = shlex.split(command, comments=True)
        assert program == "ruleplay", command
        result = run_cli(*arguments)
        said = f"$ {command}\n{result.output}"
        assert shows(result.output, expected) or shows(result.stdout + result.stderr, expected), (
            said
        )
        assert result.exit_code == 0 or FINDING.search("\n".join(expected)), said


def check_page(page, *, slow):
    namespace, whole = {}, page.read_text()
    for _, language, remark, text in FENCE.findall(whole):
        if "slow" in remark.split() and not slow:
            continue
        text = textwrap.dedent(text) if not language.startswith("console") else text
        title = re.search(r'title="([^"]+)"', remark)
        if title:
            Path(title[1]).parent.mkdir(exist_ok=True)
            if "continued" in remark.split():
                text = f"{Path(title[1]).read_text()}\n{text}"
            Path(title[1]).write_text(text)
        if language in ("rules", "trace") and "broken" not in remark.split():
            if title:
                (parse_rules if language == "rules" else read_trace)(Source(title[1], text))
                if "\nexample " in text and f"$ ruleplay test {title[1]}" not in whole:
                    check_session(f"$ ruleplay test {title[1]}")
            else:
                check_snippet(language, text)
        elif language == "console":
            check_session(textwrap.dedent(text))
        elif language == "python":
            exec(compile(text, str(page), "exec"), namespace)


@each_page
def test_snippets_and_commands(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    check_page(page, slow=False)


@pytest.mark.slow
@each_of([page for page in PAGES if re.search(r"(?m)^```.* slow$", page.read_text())])
def test_slow_commands(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    check_page(page, slow=True)


@each_page
def test_commands_that_are_not_run_exist_and_have_their_flags(page):
    for name, rest in re.findall(r"(?m)(?:^|`)ruleplay ([a-z]+)([^`#\n]*)", as_typed(page)):
        command = ruleplay.get_command(None, name)
        assert command, name
        known = {flag for parameter in command.params for flag in parameter.opts}
        assert set(re.findall(r" (--?[a-z][a-z-]*)", rest)) <= known, f"{name}{rest}"


def as_typed(page):
    """Its `sh` blocks, and what stands in backticks."""
    text = page.read_text()
    blocks = [body for _, language, _, body in FENCE.findall(text) if language == "sh"]
    return "\n".join([*blocks, *re.findall(r"`[^`]*`", FENCE.sub("", text))])


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", page.read_text()))
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


@each_page
def test_generated_parts_are_current(page):
    """If not, run `make docs`."""
    text = page.read_text(encoding="utf-8")
    assert text == manual.current(text)


def test_the_index_has_every_page():
    index = ROOT / "docs/README.md"
    linked = {(index.parent / target).resolve() for target, _ in links(index)}
    assert {page for page in PAGES[1:] if page != index} - linked == set()


def test_the_pages_that_code_names_exist():
    folders = ("benchmarks", "cli", "interpreter", "rulesets", "studio/server", "tests", "tools")
    kinds = (".py", ".rules", ".po", ".toml")
    files = [f for folder in folders for f in (ROOT / folder).rglob("*") if f.suffix in kinds]
    named = {page for f in files for page in re.findall(rb"\bdocs/[\w/-]+\.md", f.read_bytes())}
    assert named
    assert [page for page in named if not (ROOT / page.decode()).exists()] == []
