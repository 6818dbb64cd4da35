"""The rule book as a page."""

from ruleplay.model.setup import Setup
from ruleplay.render.book.blocks import Book
from ruleplay.render.book.whole import book_of
from ruleplay.render.templating import fragment, render
from ruleplay.sources.layers import Stack


def book_page(stack: Stack, setup: Setup) -> str:
    """Raises `RuleplayError` if an example fails."""
    return page_of(book_of(stack, setup))


def page_of(book: Book) -> str:
    """A file that needs no other."""
    boards = [fragment("shapes.svg", "draw", layer) for layer in book.layers]
    return render("book.html", book=book, boards=boards, sort=lambda block: type(block).__name__)
