"""A book as data, in finished words. The page and the PDF only set it."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from ruleplay.diagnostics.record import Diagnostic
from ruleplay.render.panels import Item
from ruleplay.render.picture.coordinates import Frame
from ruleplay.render.picture.shapes import Shape


class Stress(StrEnum):
    """How a run stands out."""

    PLAIN = auto()
    BOLD = auto()
    ITALIC = auto()
    STRUCK = auto()
    MARK = auto()  # a small badge: new, changed


class Run(NamedTuple):
    """Words that look alike. Runs are set with nothing between them."""

    text: str
    stress: Stress = Stress.PLAIN
    link: str = ""
    """The anchor of a heading or a row."""


class Style(StrEnum):
    """What a paragraph is, and its class in book.css."""

    TEXT = auto()
    AIM = auto()  # under the title
    LEAD = auto()  # the condition of the deeper paragraphs after it
    RULE = auto()  # it limits a choice, and has a bullet
    NOTE = auto()  # small and faint
    CONTENTS = auto()  # one link
    TYPED = auto()  # a line of a trace, in type of even width
    TURN = auto()  # this and the following are lines of an example's story
    INPUT = auto()
    EFFECT = auto()
    CLAIM = auto()
    REFUSAL = auto()
    CLOSING = auto()


class Heading(NamedTuple):
    """Level 1 is the title, 2 a chapter and 3 an entry."""

    level: int
    text: str
    anchor: str = ""
    mark: str = ""
    """The words of a badge."""
    number: int = 0


class Paragraph(NamedTuple):
    """`items` follow the words. `fresh` is what the base game lacks."""

    runs: Sequence[Run]
    style: Style = Style.TEXT
    depth: int = 0
    fresh: bool = False
    items: Sequence[Item] = ()

    @property
    def text(self) -> str:
        """Its words alone."""
        return "".join(run.text for run in self.runs)


class Icons(NamedTuple):
    """Small pictures round the origin, each `size` wide and high, to stand beside text."""

    pictures: Sequence[Sequence[Shape]]
    size: int = 80


class Figure(NamedTuple):
    """A board. `label` is for those who cannot see it."""

    shapes: Sequence[Shape]
    frame: Frame
    label: str


class Row(NamedTuple):
    """Its first cell heads it."""

    cells: Sequence[Sequence["Block"]]
    anchor: str = ""
    fresh: bool = False


class Table(NamedTuple):
    """Without headings it has two columns, of names and of what is said about them."""

    headings: Sequence[str]
    rows: Sequence[Row]


class Purpose(StrEnum):
    """What a box is, and its class in book.css."""

    CHAPTER = auto()
    CONTENTS = auto()
    DIFFERENCES = auto()  # tinted
    ENTRY = auto()  # kept on one page, if it can be
    ASIDE = auto()  # tinted and smaller
    EXAMPLE = auto()  # kept on one page
    SCENES = auto()  # its two boxes stand side by side
    SCENE = auto()
    PANEL = auto()  # small and framed: what one player has
    STORY = auto()  # small, in columns
    AID = auto()  # a page of its own, and no more


class Box(NamedTuple):
    """Blocks that belong together. A `fresh` one differs from the base game."""

    purpose: Purpose
    blocks: Sequence["Block"]
    fresh: bool = False


Block = Heading | Paragraph | Icons | Figure | Table | Box


class Book(NamedTuple):
    """A `use` shape with the `href` "#board-N" stands for `layers[N]`."""

    title: str
    blocks: Sequence[Block]
    layers: Sequence[Sequence[Shape]] = ()
    gaps: Sequence[Diagnostic] = ()
    """A warning for each line that it could not put into words."""


def plain(text: str, style: Style = Style.TEXT, stress: Stress = Stress.PLAIN) -> Paragraph:
    """A paragraph of one run."""
    return Paragraph((Run(text, stress),), style)


def capital(words: object) -> str:
    """For the beginning of a sentence or a heading."""
    text = str(words)
    return text[:1].upper() + text[1:]


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Each, and then those in it."""
    for block in blocks:
        yield block
        if isinstance(block, Box):
            yield from walk(block.blocks)
        elif isinstance(block, Table):
            yield from walk(one for row in block.rows for cell in row.cells for one in cell)


def without_loose_links(blocks: Sequence[Block]) -> list[Block]:
    """Words stay words where they point at something that the book leaves out."""
    anchors = {one.anchor for one in walk(blocks) if isinstance(one, Heading)}
    anchors |= {row.anchor for one in walk(blocks) if isinstance(one, Table) for row in one.rows}

    def tied(block: Block) -> Block:
        if isinstance(block, Paragraph):
            runs = (run if run.link in anchors else run._replace(link="") for run in block.runs)
            return block._replace(runs=tuple(runs))
        if isinstance(block, Table):
            rows = (row._replace(cells=[[*map(tied, c)] for c in row.cells]) for row in block.rows)
            return block._replace(rows=list(rows))
        return (
            block._replace(blocks=[*map(tied, block.blocks)]) if isinstance(block, Box) else block
        )

    return list(map(tied, blocks))
