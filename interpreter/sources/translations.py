"""Reads the `.po` files that stand beside a rule file, such as `ludo.de.po` beside `ludo.rules`."""

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from ruleplay.diagnostics.record import Diagnostic, RuleplayError, diagnostic, error
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.model.declarations import Glossary

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog, Message

NAME = "name"
"""The `msgctxt` of an entry that translates a name, and not a text."""

_PLACEHOLDER = re.compile(r"\{[^{}]*\}")
_STRING = r'"(?:[^"\\]|\\.)*"'
_LINE = re.compile(rf"(?:(msgctxt|msgid|msgstr)\s*)?{_STRING}")
_MAY_FOLLOW = {"msgctxt": ("msgid",), "msgid": ("msgstr",), "msgstr": ("msgctxt", "msgid")}


def glossary_of(source: Source) -> Glossary:
    """Entries that are empty or marked `fuzzy` do not count."""
    return _glossary(source.name, source.text)


@lru_cache(maxsize=64)
def _glossary(name: str, text: str) -> Glossary:
    source, found = Source(name, text), Glossary({}, {})
    entries = [one for one in catalog_of(source) if one.id and one.string and not one.fuzzy]
    if slips := [slip for one in entries for slip in _placeholder_slips(source, one)]:
        raise RuleplayError(*slips)
    for one in entries:
        (found.names if one.context == NAME else found.texts)[str(one.id)] = str(one.string)
    return found


def catalog_of(source: Source) -> "Catalog":
    """All that the file holds."""
    from babel.messages.pofile import PoFileError, read_po

    _check_lines(source)
    try:
        # The text is decoded already, whatever its header says.
        return read_po(io.StringIO(source.text), abort_invalid=True)
    except PoFileError as problem:
        line = min(problem.lineno + 1, len(source.lines))
        raise error("bad-translation.line", source.line_span(line)) from None
    except (ValueError, LookupError):
        raise error("bad-translation.header", source.line_span()) from None


def place_of(source: Source, entry: "Message") -> Span:
    """The line of an entry's `msgid`."""
    return source.line_span(min(entry.lineno or 1, len(source.lines)))


def _check_lines(source: Source) -> None:
    """Babel would take a missing quotation mark or a second entry for one text in silence."""
    parts: list[tuple[str, list[str], Span]] = []
    for number, line in enumerate(map(str.strip, source.lines), 1):
        if not line or line.startswith("#"):
            continue
        found, span = _LINE.fullmatch(line), source.line_span(number)
        if not found or not (found[1] or parts):
            raise error("bad-translation.line", span)
        if found[1]:
            expected = _MAY_FOLLOW[parts[-1][0] if parts else "msgstr"]
            if found[1] not in expected:
                raise error("bad-translation.order", span, expected=expected)
            parts.append((found[1], [], span))
        parts[-1][1].append(line[line.index('"') + 1 : -1])
    if parts and parts[-1][0] != "msgstr":
        raise error("bad-translation.order", parts[-1][2], expected=_MAY_FOLLOW[parts[-1][0]])
    seen: dict[tuple[str, str], Span] = {}
    context = ""
    for word, pieces, span in parts:
        if word == "msgid" and seen.setdefault(key := (context, "".join(pieces)), span) != span:
            raise error("bad-translation.twice", span, line=seen[key].line)
        context = "".join(pieces) if word == "msgctxt" else ""


def _placeholder_slips(source: Source, entry: "Message") -> Iterator[Diagnostic]:
    own, theirs = str(entry.id), str(entry.string)
    known = list(dict.fromkeys(_PLACEHOLDER.findall(own)))
    if not known:
        return
    start = place_of(source, entry).line
    line = next(n for n, text in enumerate(source.lines, 1) if n > start and "msgstr" in text[:9])
    span = source.line_span(line)
    for name in _PLACEHOLDER.findall(theirs):
        if name not in known:
            yield diagnostic("bad-translation.placeholder", span, name=name, known=known)
    if _has_lone_brace(theirs) and not _has_lone_brace(own):
        yield diagnostic("bad-translation.brace", span, known=known)


def _has_lone_brace(text: str) -> bool:
    return bool(re.search("[{}]", _PLACEHOLDER.sub("", text)))
