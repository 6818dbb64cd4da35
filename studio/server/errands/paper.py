"""The errands that print: `book` and `print`."""

from collections.abc import Iterator
from pathlib import PurePath

from ruleplay.diagnostics.words import say
from ruleplay.runtime.seating import fully_seated
from ruleplay.studio.errands import blocks
from ruleplay.studio.errands.bench import Bench, problem
from ruleplay.studio.hub import Json
from ruleplay.studio.in_force import in_force

PRINTS = "prints"


def book(bench: Bench, rules: Json, paper: str) -> Iterator[Json]:
    """As a page, and then as a PDF too."""
    from ruleplay.render.book.page import page_of
    from ruleplay.render.book.whole import book_of
    from ruleplay.render.paper.book import book_pdf

    stack, setup = in_force(bench.folder, rules)
    bench.progress(say("errand/writing"))
    written, stem = book_of(stack, setup._replace(players=None)), blocks.stem_of(stack)
    page = blocks.file(say("errand/book-page"), f"{stem}-book.html", page_of(written))
    yield [page]
    bench.progress(say("errand/setting"))
    printed = book_pdf(written, stack, paper)
    yield [
        blocks.verdict(say("errand/book-ready"), True),
        blocks.file(say("errand/book-pdf"), f"{stem}-book.pdf", printed.pdf),
        page,
        *map(problem, [*written.gaps, *printed.warnings]),
    ]


def kit(bench: Bench, rules: Json, paper: str, since: str | None) -> Iterator[Json]:
    """It is kept in the folder, so that a later one can leave out the cards that are the same."""
    from ruleplay.render.paper.changes import listed_in
    from ruleplay.render.paper.kit import Update, print_kit, print_update

    stack, setup = in_force(bench.folder, rules)
    bench.progress(say("errand/setting"))
    game = fully_seated(stack, setup._replace(players=None))
    if since is None:
        update = Update(print_kit(game, paper), [])
    else:
        update = print_update(game, paper, listed_in(bench.folder.path(since)))
    changed = blocks.table(*([[line] for line in lines.splitlines()] for lines in update.lines))
    if not (printed := update.printed):
        yield [blocks.verdict(say("errand/nothing-new", old=since), True), changed]
        return
    name = bench.folder.create(f"{PRINTS}/{blocks.stem_of(stack)}-kit", ".pdf", printed.pdf)
    yield [
        blocks.verdict(say("errand/kit-ready"), True),
        blocks.file(say("errand/kit"), PurePath(name).name, printed.pdf),
        changed,
        *map(problem, printed.warnings),
        blocks.note(say("errand/kit-saved", file=name)),
    ]
