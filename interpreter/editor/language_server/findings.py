"""What `check` finds in an open file, in the editor's terms."""

from lsprotocol import types

from ruleplay.compiler.validate import validate
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import Diagnostic, RuleplayError, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase, say
from ruleplay.editor.language_server.pages import Desk, Page
from ruleplay.editor.lookup import line_that_reads, tree_of
from ruleplay.model.setup import Setup
from ruleplay.sources.layers import stack_of
from ruleplay.sources.sheets import Sheet
from ruleplay.syntax import tree as syntax


def refuse_oversize(page: Page) -> None:
    """An unsaved text has the same limit as a file."""
    size = len(page.text.encode(errors="replace"))
    what = Phrase("editor/file-size")
    within_limit(size, limits.RULE_FILE_BYTES, what, page.source.line_span())


def findings(desk: Desk, page: Page) -> list[types.Diagnostic]:
    """Its own errors and warnings, and the errors of the files under it."""
    try:
        refuse_oversize(page)
        found = validate(stack_of(page.source, desk.loader), Setup())
    except RuleplayError as problem:
        found = list(problem.diagnostics)
    return [
        _converted(one, desk, page)
        for one in found
        if one.severity == "error" or (one.span and _place_on(page, one.span))
    ]


def _place_on(page: Page, span: Span) -> Span | None:
    """What is wrong with a sheet shows where the page names it."""
    if isinstance(span.source, Sheet):
        return line_that_reads(span.source, [tree_of(page.source)])
    return span if span.source is page.source else None


def _converted(found: Diagnostic, desk: Desk, page: Page) -> types.Diagnostic:
    span, related, message = found.span, list(found.related), found.message
    if span and span.source is not page.source:
        file = desk.page_of(span.source).file_name
        if isinstance(span.source, Sheet) and message.startswith(span.source.name):
            message = file + message.removeprefix(span.source.name)  # It names its cell itself.
        else:
            message = say("editor/in-other-file", file=file, line=span.line, message=message)
        related.insert(0, (span, Phrase("editor/shows-here")))
    if not span or span.source is not page.source:
        own = (place for place, _ in related if place.source is page.source)
        span = next(own, None) or (span and _place_on(page, span)) or _extends_line(page)
    severe = found.severity == "error"
    return types.Diagnostic(
        range=page.range(span),
        message="\n".join(filter(None, (message, found.because, found.help))),
        severity=types.DiagnosticSeverity.Error if severe else types.DiagnosticSeverity.Warning,
        code=found.code,
        source="ruleplay",
        related_information=[
            types.DiagnosticRelatedInformation(desk.location(place), str(label))
            for place, label in related
        ],
    )


def _extends_line(page: Page) -> Span:
    lines = (n.span for n in tree_of(page.source).declarations if isinstance(n, syntax.Extends))
    return next(lines, page.source.line_span())
