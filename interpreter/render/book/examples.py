"""An example that was run, as a story between a picture before and a picture after."""

from collections.abc import Iterator

from ruleplay.diagnostics.words import say
from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import PileOf
from ruleplay.model.values import members
from ruleplay.render.book.blocks import (
    Block,
    Box,
    Figure,
    Heading,
    Icons,
    Paragraph,
    Purpose,
    Stress,
    Style,
    plain,
)
from ruleplay.render.book.story import Story
from ruleplay.render.numbering import Numbering
from ruleplay.render.palette import Paint, Palette
from ruleplay.render.panels import Form, Item, Panel, Panels
from ruleplay.render.picture.coordinates import Frame
from ruleplay.render.picture.landscape import drawing_of
from ruleplay.render.picture.shapes import Shape, shape
from ruleplay.runtime.effects import EffectKind, effects_of
from ruleplay.runtime.history import Moment, Slot
from ruleplay.runtime.play import Play
from ruleplay.runtime.view import Standing
from ruleplay.traces.examples.retelling import retelling
from ruleplay.traces.examples.runner import Outcome

_SMALLEST_CROP = 560 + 230j
_MOST_TURNED_UP = 6


class _ExamplePanels(Panels):
    """A long secret stock is only counted: it would fill the picture, and nobody sees it."""

    def value(self, slot: Slot, standing: Standing) -> list[Item]:
        attribute, words = slot[0], standing.values[slot]
        is_pile = isinstance(attribute.type, PileOf)
        held = len(members(attribute.type, words)) if words and not is_pile else 0
        if attribute.secret and not attribute.seats and held > _MOST_TURNED_UP:
            return [Item(Form.CHIP, Paint(say("book/face-down", count=held), "", None, None))]
        return super().value(slot, standing)


class Layers:
    """The parts of boards that the pictures share, so that the book holds each only once."""

    def __init__(self) -> None:
        self.shapes: list[list[Shape]] = []
        self._numbers: Numbering[str] = Numbering()

    def use(self, layer: list[Shape]) -> Shape:
        """A shape that stands for them."""
        number = self._numbers(repr(layer))
        self.shapes += [layer] * (number == len(self.shapes))
        return shape("use", href=f"#board-{number}")


class Illustration:
    """Of one example."""

    def __init__(self, outcome: Outcome, play: Play, boards: Layers) -> None:
        game = self._game = play.game.compiled
        example = retelling(outcome, game)
        self._boards = boards
        palette = Palette(game)
        self.panels = _ExamplePanels(game, palette)
        self._title, self._text = map(game.words.text, (example.title, example.text))
        story = Story(example, play, self.panels)
        chain, begun, self.story = story.chain, story.begun, story.lines

        before = Standing(game, None)
        for moment in chain[:begun]:
            before.advance(moment)
        after = before.copy()
        touched = {slot for moment in chain[begun:] for slot in after.advance(moment)}
        self._drawing = drawing_of(game, palette, [before, after]) if game.board else None
        self.dice = example.dice
        before.rolls, after.rolls = self.dice, self.dice | after.rolls
        changed = {slot for slot, words in after.values.items() if words != before.values[slot]}
        arranged = {(a, i) for (a, i), words in before.values.items() if words != a.start[i]}
        pieces = self._drawing.pieces if self._drawing else {}
        self.attributes: set[Attribute] = {s[0] for s in touched | arranged if s not in pieces}
        """Those worth showing beside the board."""
        if not self._drawing and not self.attributes:
            self.dice = after.rolls
        moved = {slot: way for slot, way in _ways(game, chain[begun:]).items() if slot in pieces}
        self.frame = self._frame(before, moved, changed)
        self.scenes = [
            self._scene(say("book/before"), before, {}, set()),
            self._scene(say("book/after"), after, moved, changed),
        ]

    def _frame(
        self, before: Standing, moved: dict[Slot, list[int]], changed: set[Slot]
    ) -> Frame | None:
        """A large board is cut down to where things happen."""
        drawing = self._drawing
        if drawing is None:
            return None
        start, size = drawing.frame
        points = [drawing.spot_for(slot, field).at for slot, way in moved.items() for field in way]
        points += [
            stand.at
            for (attribute, index), stand in drawing.stands(before).items()
            if stand and before.values[attribute, index] != attribute.start[index]
        ]
        only_pieces = not drawing.fields_in(changed, before, Standing(self._game, None))
        if size.real <= (750 if drawing.frame.wide else 950) or not points or not only_pieces:
            return drawing.frame
        part = Frame.around(points, 80)
        wanted = max(1, part.size.real / _SMALLEST_CROP.real) * _SMALLEST_CROP
        across, down = min(size.real, wanted.real), min(size.imag, max(wanted.imag, part.size.imag))
        corner = part.start + (part.size - complex(across, down)) / 2
        left = min(max(corner.real, start.real), start.real + size.real - across)
        top = min(max(corner.imag, start.imag), start.imag + size.imag - down)
        return Frame(complex(left, top), complex(across, down))

    def _scene(
        self, caption: str, standing: Standing, moved: dict[Slot, list[int]], marked: set[Slot]
    ) -> Box:
        blocks: list[Block] = [plain(caption, Style.NOTE)]
        if (drawing := self._drawing) and self.frame:
            layers = drawing.layers(drawing.field(name, standing) for name in drawing.spots)
            below, above = (self._boards.use(list(layer)) for layer in layers)
            points = ([drawing.spot_for(slot, at).at for at in way] for slot, way in moved.items())
            shapes = [below, drawing.trails(filter(None, points)), above]
            blocks.append(
                Figure([*shapes, *drawing.standing_pieces(standing)], self.frame, caption)
            )
        if faces := [face for name in self.dice for face in self.panels.rolls(name, standing)]:
            blocks.append(Box(Purpose.PANEL, [Paragraph((), items=faces)]))
        for panel in self.panels.all:
            if panel.seat is not None or panel.shows(self.attributes):
                blocks.append(Box(Purpose.PANEL, list(self._panel(panel, standing, marked))))
        return Box(Purpose.SCENE, blocks)

    def _panel(self, panel: Panel, standing: Standing, marked: set[Slot]) -> Iterator[Block]:
        if panel.token:
            yield Icons([panel.token], 64)
        yield plain(panel.name, stress=Stress.BOLD)
        for row in panel.rows:
            for name, slot in row.cells if row.attribute in self.attributes else ():
                label = say("book/showing", name=row.name, shown=name) if name else row.name
                items = self.panels.value(slot, standing)
                yield plain(label, Style.NOTE)._replace(items=items, fresh=slot in marked)

    def box(self, number: int, mark: str, variant: str) -> Box:
        """`variant` says under which it is played, if that is not the book's first."""
        blocks: list[Block] = [Heading(3, self._title, f"example-{number}", mark, number)]
        blocks += [plain(variant, Style.NOTE, Stress.BOLD)] * bool(variant)
        blocks += [plain(self._text)] * bool(self._text)
        blocks += [Box(Purpose.SCENES, self.scenes), Box(Purpose.STORY, self.story)]
        return Box(Purpose.EXAMPLE, blocks)


def _ways(game: Compiled, moments: list[Moment]) -> dict[Slot, list[int]]:
    """For each piece that moves, the fields that it leaves, passes and reaches."""
    found: dict[Slot, list[int]] = {}
    for moment in moments:
        for effect in effects_of(game, moment):
            held = effect.note.attribute
            if held and effect.kind is EffectKind.CHANGE:
                way = found.setdefault((held, effect.owner), members(held.type, effect.old))
                way += [*effect.via, *members(held.type, effect.new)]
    return found
