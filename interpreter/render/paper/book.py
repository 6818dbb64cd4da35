"""The rule book as a PDF, from the same blocks as its page."""

from collections.abc import Iterable, Sequence

from ruleplay.render.book import blocks
from ruleplay.render.book.blocks import Block, Book
from ruleplay.render.panels import Form, Item
from ruleplay.render.paper.typesetter import Printed, Typesetter, typesetter
from ruleplay.render.picture.coordinates import Frame
from ruleplay.render.picture.shapes import Shape, group
from ruleplay.sources.layers import Stack

_ITEM_SIZES = {Form.DIE: 44 + 44j, Form.TILE: 74 + 74j, Form.SHAPE: 100 + 54j, Form.TRACK: 96 + 10j}


def book_pdf(book: Book, stack: Stack, paper: str) -> Printed:
    """`stack` has the files that it was made from."""
    with typesetter(paper) as setter:
        content = BlockData(setter, book.layers).of(book.blocks)
        return setter.print("book", {"title": book.title, "blocks": content}, stack)


class BlockData:
    """Blocks as blocks.typ takes them: with files in place of shapes."""

    def __init__(self, setter: Typesetter, layers: Sequence[Sequence[Shape]] = ()) -> None:
        self._setter = setter
        self._layers = {f"#board-{at}": group(layer) for at, layer in enumerate(layers)}

    def of(self, some: Iterable[Block]) -> list[dict[str, object]]:
        """In their order."""
        return [
            {"is": type(block).__name__, **block._asdict(), **self._parts(block)} for block in some
        ]

    def _parts(self, block: Block) -> dict[str, object]:
        match block:
            case blocks.Paragraph():
                return {"items": list(map(self._item, block.items))}
            case blocks.Icons():
                size = block.size * (1 + 1j)
                return {"pictures": [self._icon(shapes, size) for shapes in block.pictures]}
            case blocks.Figure():
                file = self._setter.figure(map(self._whole, block.shapes), block.frame)
                return {"shapes": file, "frame": block.frame.size}
            case blocks.Table():
                rows = (row._asdict() | {"cells": [*map(self.of, row.cells)]} for row in block.rows)
                return {"rows": list(rows)}
            case blocks.Box():
                return {"blocks": self.of(block.blocks)}
        return {}

    def _whole(self, shape: Shape) -> Shape:
        if shape.tag == "use":
            return self._layers[shape.attributes["href"]]
        return shape._replace(children=tuple(map(self._whole, shape.children)))

    def _icon(self, shapes: Iterable[Shape], size: complex) -> str:
        return self._setter.figure(shapes, Frame(-size / 2, size))

    def _item(self, item: Item) -> dict[str, object]:
        size = _ITEM_SIZES.get(item.form, 64 + 64j)
        file = self._icon(item.shapes, size) if item.shapes else None
        return item._asdict() | {"shapes": file, "ink": item.paint.ink, "text": ""}
