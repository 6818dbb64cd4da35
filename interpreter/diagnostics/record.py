"""One record for every finding. The wording is in the catalogues; `report` lays it out."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from errno import errorcode

import attrs

from ruleplay.diagnostics.report import render
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import help_for, sort_named
from ruleplay.diagnostics.words import (
    Phrase,
    Text,
    has_wording,
    joined,
    worded,
)

_MOST_REPEATS_SHOWN = 2
MOST_FINDINGS = 50
_NOT_THERE = ("unknown-name", "unknown-name.value", "unknown-name.attribute")


@attrs.frozen
class Diagnostic:
    """An error or a warning, with a stable code."""

    key: str
    """Which wording it has. Its first part is the code; unlike that, the rest may change."""
    span: Span | None
    facts: Mapping[str, object] = attrs.field(hash=False, repr=False)
    reasons: tuple[Text, ...] = ()
    advice: tuple[Text, ...] = ()
    related: tuple[tuple[Span, Text], ...] = ()
    """Other places that take part, each with a label."""
    severity: str = "error"

    def __str__(self) -> str:
        return render(self)

    @property
    def code(self) -> str:
        """What sort of finding it is. This never changes."""
        return self.key.partition(".")[0]

    @property
    def message(self) -> str:
        """What is wrong."""
        return worded(self.key, self.facts)

    @property
    def because(self) -> str:
        """Why, mostly in the words of the rules."""
        return joined(self.reasons)

    @property
    def help(self) -> str:
        """What to do about it."""
        return joined(self.advice)

    @property
    def file(self) -> str | None:
        """The name of the file that it is about, if it has a place."""
        return self.span.source.name if self.span else None

    @property
    def line(self) -> int | None:
        """From 1."""
        return self.span.line if self.span else None

    @property
    def column(self) -> int | None:
        """In characters, from 1."""
        return self.span.column if self.span else None

    def also(self, span: Span | None, label: Text) -> "Diagnostic":
        """The same finding with one more place."""
        if span is None or span == self.span or any(span == known for known, _ in self.related):
            return self
        return attrs.evolve(self, related=(*self.related, (span, label)))


class RuleplayError(Exception):
    """Bad rules, a bad trace or an illegal move. `diagnostics` says what and where."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))

    def also(self, span: Span | None, label: Text) -> "RuleplayError":
        """The same error with one more place."""
        return type(self)(*(found.also(span, label) for found in self.diagnostics))


class UsageError(RuleplayError):
    """The request was wrong, or a file could not be read; the rules may be fine."""


def diagnostic(key: str, span: Span | None, /, because: Text = "", **facts: object) -> Diagnostic:
    """The finding that is worded under a key, with its advice under `key/help`."""
    advice = (Phrase(f"{key}/help", **facts),) if has_wording(f"{key}/help") else ()
    return Diagnostic(key, span, facts, (because,) if because else (), advice)


def error(key: str, span: Span | None, /, because: Text = "", **facts: object) -> RuleplayError:
    """An error to raise. Without a place in a file, it is the caller's request that is wrong."""
    found = diagnostic(key, span, because, **facts)
    return RuleplayError(found) if span else UsageError(found)


def cause_of(problem: Exception) -> Text:
    """Why the system refuses a file. It words the rare causes itself."""
    key = f"system/{errorcode.get(getattr(problem, 'errno', 0))}"
    return Phrase(key) if has_wording(key) else getattr(problem, "strerror", None) or str(problem)


def warning(key: str, span: Span | None, /, **facts: object) -> Diagnostic:
    """A finding that does not stop the game from being played."""
    return as_warning(diagnostic(key, span, "", **facts))


def as_warning(found: Diagnostic) -> Diagnostic:
    """The same finding as a warning."""
    return attrs.evolve(found, severity="warning")


def unknown(sort: Text, name: str, span: Span | None, known: Iterable[str]) -> RuleplayError:
    """The error for a name that is not among the known ones of its sort."""
    names, what = list(known), sort_named(sort) if isinstance(sort, str) else sort
    key = "unknown-name.value" if sort == "thing" else "unknown-name"
    return error(key, span, what=what, name=name, hint=help_for(sort, name, names), known=names)


def within_limit(amount: int, limit: int, what: Text, span: Span | None) -> None:
    """Refuses what passes a stated limit."""
    if amount > limit:
        raise error("limit", span, what=what, limit=limit)


class Findings:
    """Gathers independent mistakes, so that one run reports them together."""

    def __init__(self) -> None:
        self.found: dict[tuple[str, Span | None], Diagnostic] = {}

    def add(self, *diagnostics: Diagnostic) -> None:
        """Keeps the first finding of each code at each place."""
        for found in diagnostics:
            self.found.setdefault((found.code, found.span), found)

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """Notes an error from inside, and carries on after it."""
        try:
            yield
        except RuleplayError as problem:
            if isinstance(problem, UsageError) or any(
                found.code == "limit" for found in problem.diagnostics
            ):
                raise
            self.add(*problem.diagnostics)
            if len(self.found) > MOST_FINDINGS:
                raise RuleplayError(*self.in_order()) from None

    def forget_unknown(self, names: set[str]) -> None:
        """Drops the errors that say that these names do not exist."""
        for place, found in list(self.found.items()):
            if found.facts.get("name") in names and found.key in _NOT_THERE:
                del self.found[place]

    def in_order(self) -> list[Diagnostic]:
        """Errors first, by file and line. An unknown name counts once, wherever it is used."""
        ordered = sorted(
            self.found.values(),
            key=lambda found: (
                found.severity,
                (found.span.source.name, *found.span[1:3]) if found.span else ("",),
            ),
        )
        merged: dict[object, Diagnostic] = {}
        for found in ordered:
            cause = found.facts.get("name") if found.code == "unknown-name" else None
            first = merged.setdefault(cause or (found.code, found.span), found)
            if cause and len(first.related) < _MOST_REPEATS_SHOWN:
                merged[cause] = first.also(found.span, Phrase("label/it-is-used-here-too"))
        return list(merged.values())[:MOST_FINDINGS]

    def raise_errors(self) -> None:
        """Stops here if anything went wrong."""
        errors = [found for found in self.in_order() if found.severity == "error"]
        if errors:
            raise RuleplayError(*errors)
