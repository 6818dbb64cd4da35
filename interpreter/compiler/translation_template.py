"""Writes a game's `.po` file, and keeps all that is translated in it."""

import io
from difflib import get_close_matches
from pathlib import PurePath
from typing import NamedTuple

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import write_po

from ruleplay.compiler.translatable import all_words, key_of, to_translate
from ruleplay.diagnostics.suggestions import sort_named
from ruleplay.diagnostics.words import say
from ruleplay.sources.layers import Stack
from ruleplay.sources.translations import catalog_of

_LIKENESS = 0.75


class Template(NamedTuple):
    """The text of the file, and how many of its entries are in each state."""

    text: str
    translated: int
    missing: int
    fuzzy: int
    set_aside: int


def template(stack: Stack, code: str) -> Template:
    """A text that has changed a little takes its old translation along, marked `fuzzy`. What the
    game has no use for stays at the end, after `#~`, and comes back if it has again."""
    source = stack[-1].translation(code)
    old = catalog_of(source) if source else _new_catalog(stack, code)
    in_use = {key_of(one): one for one in old if one.id}
    known = {key_of(one): one for one in (*old.obsolete.values(), *in_use.values()) if one.string}
    used = all_words(stack)
    # A house rule may well word something of its base in its own way.
    wanted = to_translate(stack, code) | {key: used[key] for key in known if key in used}
    spare = {key: one for key, one in known.items() if key not in wanted}
    spare_texts = [text for context, text in spare if context is None]
    new = Catalog(header_comment=old.header_comment, fuzzy=False)
    new.mime_headers, new.charset = old.mime_headers, "utf-8"
    for (context, text), (span, sort) in wanted.items():
        before = known.get((context, text)) or in_use.get((context, text)) or Message(text, "")
        entry = Message(text, before.string, context=context, user_comments=before.user_comments)
        entry.flags = before.flags & {"fuzzy"}
        entry.locations = [(PurePath(span.source.name).name, span.line)]
        entry.auto_comments = [str(sort_named(sort))] if sort else []
        if not (entry.string or context):
            for near in get_close_matches(text, spare_texts, 1, _LIKENESS):
                entry.string, entry.flags = spare[None, near].string, {"fuzzy"}
        new[text] = entry
    new.obsolete.update(spare)  # type: ignore[arg-type]
    written = io.BytesIO()
    write_po(written, new, width=100)
    entries = [one for one in new if one.id]
    missing = sum(not one.string for one in entries)
    fuzzy = sum(bool(one.string) and one.fuzzy for one in entries)
    done = len(entries) - missing - fuzzy
    return Template(written.getvalue().decode(), done, missing, fuzzy, len(spare))


def _new_catalog(stack: Stack, code: str) -> Catalog:
    lines = say("translate/how-to").split("\n")
    return Catalog(
        code,
        header_comment="\n".join(f"# {line}" for line in lines),
        project=PurePath(stack[-1].source.name).stem,
        version="1",
    )
