"""The rule book as a page."""

from ruleplay.render.book.blocks import Book
from ruleplay.render.templating import fragment, render


def page_of(book: Book) -> str:
    """A file that needs no other."""
    boards = [fragment("shapes.svg", "draw", layer) for layer in book.layers]
    return render("book.html", book=book, boards=boards, sort=lambda block: type(block).__name__)
