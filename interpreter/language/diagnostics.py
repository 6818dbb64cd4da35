"""One record for every finding. The wording is in `messages`; `report` lays it out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import attrs

from ruleplay.language.messages import MESSAGES
from ruleplay.language.source import Span

_MOST_LISTED = 20


@attrs.frozen
class Diagnostic:
    """An error or a warning, with a stable code."""

    code: str
    message: str
    span: Span | None
    help: str = ""
    because: str = ""
    related: tuple[tuple[Span, str], ...] = ()
    """Other places that take part, each with a label."""
    severity: str = "error"
    key: str = attrs.field(default="", repr=False, eq=False)
    """Which wording of the code it has. Unlike the code, this may change."""

    def __str__(self) -> str:
        from ruleplay.language.report import render

        return render(self)

    def also(self, span: Span | None, label: str) -> "Diagnostic":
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

    def also(self, span: Span | None, label: str) -> "RuleplayError":
        """The same error with one more place."""
        return type(self)(*(found.also(span, label) for found in self.diagnostics))


class UsageError(RuleplayError):
    """The request was wrong, or a file could not be read; the rules may be fine."""


def diagnostic(key: str, span: Span | None, /, because: str = "", **facts: object) -> Diagnostic:
    """The finding that `messages` words under a key. The key's first part is the code."""
    message, advice = (text.format(**facts).strip() for text in MESSAGES[key])
    return Diagnostic(key.partition(".")[0], message, span, advice, because, key=key)


def error(key: str, span: Span | None, /, because: str = "", **facts: object) -> RuleplayError:
    """An error to raise. Without a place in a file, it is the caller's request that is wrong."""
    found = diagnostic(key, span, because, **facts)
    return RuleplayError(found) if span else UsageError(found)


def warning(key: str, span: Span | None, /, **facts: object) -> Diagnostic:
    """A finding that does not stop the game from being played."""
    return attrs.evolve(diagnostic(key, span, "", **facts), severity="warning")


def unknown(what: str, name: str, span: Span | None, known: Iterable[str]) -> RuleplayError:
    """The error for a name that is not among the known ones of its sort."""
    names = list(dict.fromkeys(known))
    hint = suggestion(name, names)
    if 0 < len(names) <= _MOST_LISTED:
        hint += f" You can write {listing(names, 'or')}."
    return error("unknown-name", span, what=what, name=name, hint=hint)


def suggestion(name: str, known: Sequence[str]) -> str:
    """A sentence that offers the nearest known name, or nothing."""
    import difflib

    folded = {other.casefold(): other for other in known}
    if name.casefold() in folded:
        return f'Did you mean "{folded[name.casefold()]}"? Capital and small letters differ.'
    near = difflib.get_close_matches(name.casefold()[:100], folded, n=1, cutoff=0.7)
    return f'Did you mean "{folded[near[0]]}"?' if near else ""


def listing(items: Iterable[object], joint: str = "and") -> str:
    """`a, b and c`, cut short if it is long."""
    words = list(map(str, items))
    if len(words) > _MOST_LISTED:
        words[_MOST_LISTED - 1 :] = [f"{len(words) - _MOST_LISTED + 1} more"]
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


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

    def in_order(self) -> list[Diagnostic]:
        """By file and line."""
        return sorted(
            self.found.values(),
            key=lambda found: (found.span.source.name, *found.span[1:3]) if found.span else ("",),
        )

    def raise_errors(self) -> None:
        """Stops here if anything went wrong."""
        errors = [found for found in self.in_order() if found.severity == "error"]
        if errors:
            raise RuleplayError(*errors)
