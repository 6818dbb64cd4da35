"""A game as the page's script takes it: a first picture, and what each step changes in it."""

from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from markupsafe import Markup

from ruleplay.model.compiled import Compiled
from ruleplay.render.palette import Palette
from ruleplay.render.panels import Panels
from ruleplay.render.picture import legend
from ruleplay.render.picture.drawing import Drawing, Stand
from ruleplay.render.picture.landscape import drawing_of
from ruleplay.render.picture.shapes import Shape
from ruleplay.render.replay.steps import Step, ways
from ruleplay.render.templating import fragment
from ruleplay.runtime.history import Slot
from ruleplay.runtime.view import Standing

_T = TypeVar("_T", bound=Hashable)


class Numbering(Generic[_T]):
    """Gives each different thing a number, so that the page holds it once."""

    def __init__(self) -> None:
        self.numbers: dict[_T, int] = {}

    def __call__(self, thing: _T) -> int:
        """Its number."""
        return self.numbers.setdefault(thing, len(self.numbers))


class Film:
    """Each part of the page that can change is a target with a number. A step gives some targets
    new contents: a piece the number of a stand, and any other the number of a fragment."""

    def __init__(
        self, game: Compiled, steps: list[Step], seat: int | None, fragments: Numbering[Markup]
    ) -> None:
        self._game, self._seat, self._fragments = game, seat, fragments
        palette = Palette(game)
        self.panels = Panels(game, palette)
        standings = _standings(game, steps, seat)
        self.drawing = drawing_of(game, palette, standings) if game.board else None
        self.target: Numbering[Hashable] = Numbering()
        self._stands: Numbering[Stand | None] = Numbering()
        self._shown: dict[int, int] = {}
        self._drawn: dict[Hashable, int] = {}
        self._cells = {s for panel in self.panels.all for row in panel.rows for _, s in row.cells}
        standing = Standing(game, seat)
        for moment in steps[0].moments:
            standing.advance(moment)
        self.first = standing.copy()
        self.key = legend.key(game, palette, self.drawing, standing) if self.drawing else None
        self.board = self._board(self.drawing) if self.drawing else []
        self._frames = [self._first_frame(), *(self._frame(step, standing) for step in steps[1:])]

    @property
    def data(self) -> dict[str, object]:
        """For the script, as JSON."""
        stands = [
            stand and [str(stand.field), *_rounded(stand.at), round(stand.scale, 2)]
            for stand in self._stands.numbers
        ]
        return {"frames": self._frames, "stands": stands}

    def _board(self, drawing: Drawing) -> list[Shape]:
        def numbered(shape: Shape, target: Hashable) -> Shape:
            number = str(self.target(target))
            return shape._replace(attributes={**shape.attributes, "data-target": number})

        fields = (
            numbered(drawing.field(name, self.first), ("field", name)) for name in drawing.spots
        )
        stands = drawing.stands(self.first).items()
        pieces = (numbered(drawing.piece(slot, stand), ("piece", slot)) for slot, stand in stands)
        below, above = drawing.layers(fields)
        return [*below, drawing.trails(), *above, *pieces]

    def _first_frame(self) -> list[object]:
        """The page as it is written is the first picture; the script remembers it."""
        for slot, stand in self.drawing.stands(self.first).items() if self.drawing else ():
            self._shown[self.target(("piece", slot))] = self._stands(stand)
        return [0, None, _flat(self._shown)]

    def _frame(self, step: Step, standing: Standing) -> list[object]:
        """The turn, the seat whose turn it is, targets and contents by turns, and the ways."""
        before = standing.copy()
        changed = dict.fromkeys(slot for one in step.moments for slot in standing.advance(one))
        contents = {
            self.target(slot): self._value(slot, standing)
            for slot in changed
            if slot in self._cells
        }
        for die in self.panels.rolled:
            if standing.rolls.get(die) != before.rolls.get(die):
                contents[self.target(("die", die))] = self._rolls(die, standing)
        trails: list[list[int]] = []
        if drawing := self.drawing:
            for name in drawing.fields_in(changed, before, standing):
                face = fragment("shapes.svg", "detached", drawing.face(name, standing))
                contents[self.target(("field", name))] = self._fragments(face)
            if not drawing.pieces.keys().isdisjoint(changed):
                for slot, stand in drawing.stands(standing).items():
                    contents[self.target(("piece", slot))] = self._stands(stand)
            for slot, way in ways(self._game, step.moments, self._seat).items():
                if slot in drawing.pieces and len(way) > 1:
                    points = [
                        n for field in way for n in _rounded(drawing.spot_for(slot, field).at)
                    ]
                    trails.append([self.target(("piece", slot)), *points])
        fresh = {target: new for target, new in contents.items() if self._shown.get(target) != new}
        self._shown |= fresh
        return [step.turn, standing.active, _flat(fresh), *trails]

    def _value(self, slot: Slot, standing: Standing) -> int:
        key = (slot[0], standing.values[slot], standing.sizes.get(slot))
        if key not in self._drawn:
            markup = fragment("panels.html", "value", self.panels.value(slot, standing))
            self._drawn[key] = self._fragments(markup)
        return self._drawn[key]

    def _rolls(self, die: str, standing: Standing) -> int:
        key = (die, standing.rolls.get(die))
        if key not in self._drawn:
            markup = fragment("panels.html", "value", self.panels.rolls(die, standing))
            self._drawn[key] = self._fragments(markup)
        return self._drawn[key]


def _standings(game: Compiled, steps: list[Step], seat: int | None) -> Iterator[Standing]:
    """After each step."""
    standing = Standing(game, seat)
    for step in steps:
        for moment in step.moments:
            standing.advance(moment)
        yield standing


def _rounded(point: complex) -> tuple[int, int]:
    return round(point.real), round(point.imag)


def _flat(contents: dict[int, int]) -> list[int]:
    return [number for pair in contents.items() for number in pair]
