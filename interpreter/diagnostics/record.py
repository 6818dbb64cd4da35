"""One record for every finding. The wording is in the catalogues; `report` lays it out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import attrs

from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import (
    MOST_LISTED,
    Phrase,
    Text,
    has_wording,
    joined,
    listing,
    worded,
)

_LONGEST_COMPARED = 60
_MOST_COMPARED = 150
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
        from ruleplay.diagnostics.report import render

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


def warning(key: str, span: Span | None, /, **facts: object) -> Diagnostic:
    """A finding that does not stop the game from being played."""
    return as_warning(diagnostic(key, span, "", **facts))


def as_warning(found: Diagnostic) -> Diagnostic:
    """The same finding as a warning."""
    return attrs.evolve(found, severity="warning")


def unknown(what: str, name: str, span: Span | None, known: Iterable[str]) -> RuleplayError:
    """The error for a name that is not among the known ones of its sort."""
    names = list(dict.fromkeys(known))
    hint = _in_other_words(name, what) or suggestion(name, names)
    listed = len(names) if len(names) <= MOST_LISTED and what not in ("thing", "definition") else 0
    if listed > 1 and what.isalpha():
        plural = {"die": "dice"}.get(what, f"{what}s")
        hint += f" The {plural} are {listing(names)}."
    elif listed:
        hint += f" You can write {listing(names, 'or')}."
    key = "unknown-name.value" if what == "thing" else "unknown-name"
    return error(key, span, what=what, name=name, hint=hint, known=names)


def _in_other_words(name: str, what: str) -> str:
    from ruleplay.syntax.recovery.examples import OTHER_NAMES

    ours = OTHER_NAMES.get(what, {}).get(name.lower())
    return f'In a rule file, write "{ours}".' if ours else ""


def nearest(name: str, known: Sequence[str]) -> str | None:
    """The known name that is most like this one, if any is."""
    import difflib

    # Of `die` and `Die`, the one that begins like the name comes last, and so stays.
    known = sorted(known, key=lambda other: other[:1].isupper() == name[:1].isupper())
    folded = {other[:_LONGEST_COMPARED].casefold(): other for other in known}
    word = name[:_LONGEST_COMPARED].casefold()
    if len(folded) > _MOST_COMPARED:
        letters = set(word)
        likely = sorted(folded, key=lambda other: len(letters.symmetric_difference(other)))
        folded = {other: folded[other] for other in likely[:_MOST_COMPARED]}
    near = difflib.get_close_matches(word, folded, n=1, cutoff=0.7)
    if not near and not word.isdecimal():
        # Short names with one wrong letter, or with two letters swapped.
        same_length = (other for other in folded if len(other) == len(word) > 2)
        near = [
            other
            for other in same_length
            if sorted(other) == sorted(word) or sum(map(str.__ne__, word, other)) == 1
        ]
        near.sort(key=lambda other: other[0] != word[0])
    return folded[near[0]] if near else None


def suggestion(name: str, known: Sequence[str]) -> str:
    """A sentence that offers the nearest known name, or nothing."""
    near = nearest(name, known)
    capitals = (
        " Capital and small letters differ." if near and near.casefold() == name.casefold() else ""
    )
    return f'Did you mean "{near}"?{capitals}' if near else ""


def counted(count: int, thing: str) -> str:
    """`1 error`, `2,000 errors`."""
    return f"{count:,} {thing}{'s' * (count != 1)}"


def within_limit(amount: int, limit: int, what: str, span: Span | None) -> None:
    """Refuses what passes a stated limit."""
    if amount > limit:
        raise error("limit", span, what=what, limit=f"{limit:,}")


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
                merged[cause] = first.also(found.span, "it is used here too")
        return list(merged.values())[:MOST_FINDINGS]

    def raise_errors(self) -> None:
        """Stops here if anything went wrong."""
        errors = [found for found in self.in_order() if found.severity == "error"]
        if errors:
            raise RuleplayError(*errors)
