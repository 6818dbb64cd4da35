"""The parts of an errand's result, as the page's blocks.tsx shows them. All of them are text."""

import base64
import mimetypes
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.words import Phrase, has_wording
from ruleplay.sources.layers import Stack
from ruleplay.studio.hub import Json


def _shown(text: object) -> str:
    """A phrase that advises a flag has another wording here."""
    if isinstance(text, Phrase) and has_wording(key := f"errand/{text.key}"):
        text = Phrase(key, **text.facts)
    return printable(str(text)).strip()


def verdict(text: object, is_good: bool | None) -> Json:
    """The answer in a sentence."""
    return {"kind": "verdict", "text": _shown(text), "good": is_good}


def note(*sentences: object) -> Json:
    """In small print."""
    return {"kind": "note", "text": " ".join(map(_shown, sentences))}


def items(texts: Iterable[object], is_ranked: bool = False) -> Json:
    """A list."""
    return {"kind": "list", "items": [*map(_shown, texts)], "ranked": is_ranked}


def table(*parts: Iterable[Sequence[str]]) -> Json:
    """Each part has its headings first. Columns without a cell are left out."""
    groups = [[dict(enumerate(map(_shown, row))) for row in part] for part in parts]
    filled = {at for _, *body in groups for row in body for at, cell in row.items() if cell}
    cells = [[[row.get(at, "") for at in sorted(filled)] for row in rows] for rows in groups]
    return {"kind": "table", "parts": cells} if filled else None


def bars(title: str, shares: Iterable[tuple[str, float, str]]) -> Json:
    """Each has a label, a length of up to 1, and that in words."""
    rows = [[_shown(label), share, text] for label, share, text in shares]
    return {"kind": "bars", "title": title, "rows": rows}


def folded(title: object, inside: Sequence[Json]) -> Json:
    """Shown on request, and not at all if it is empty."""
    filled = [one for one in inside if one.get("items", one.get("places", True))]
    return (
        None
        if not filled
        else {"kind": "folded", "title": _shown(title).rstrip(":"), "blocks": filled}
    )


def places(found: Iterable[Json]) -> Json:
    """Lines of the rules."""
    return {"kind": "places", "places": [*found]}


def stem_of(stack: Stack) -> str:
    """How the names of a game's files begin."""
    return PurePath(stack[-1].source.name).stem


def file(title: str, name: str, content: str | bytes) -> Json:
    """To open or to download."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    sort, encoded = mimetypes.MimeTypes().guess_type(name)[0], base64.b64encode(data).decode()
    return {"kind": "file", "title": title, "name": name, "type": sort, "content": encoded}
