"""A board of tiles. Everything follows from each field's tile and facing, so no more is kept."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from ruleplay.compiler.lower import bitsets
from ruleplay.compiler.lower.context import Emitter, Operands, emits
from ruleplay.diagnostics.spans import Span
from ruleplay.machine.instructions import WORD_BITS, Op, Operand, Slot
from ruleplay.model import tile_nodes as tiles
from ruleplay.model.attributes import Words
from ruleplay.model.tile_board import SIDES, TileBoard, around
from ruleplay.model.types import NONE, words_for

_SIDES = len(SIDES)
_RIM = -1


class _Tables(NamedTuple):
    """Each has four entries in a row, one for each side."""

    beside: Words
    """For each field, the next one."""
    terrain: Words
    """For each tile in each facing."""
    joined: Words
    """For the same, the set of the sides in one region."""

    @staticmethod
    def of(board: TileBoard) -> "_Tables":
        turned = list(product(range(len(board.kind)), range(_SIDES)))
        return _Tables(
            tuple(board.field_at.get(near, _RIM) for cell in board.cells for near in around(cell)),
            tuple(terrain for one in turned for terrain in board.edges(*one)),
            tuple(
                sum(1 << other for other in board.joined(*one, side))
                for one in turned
                for side in range(_SIDES)
            ),
        )


class _Region(NamedTuple):
    first_edge: Slot
    fields: tuple[Slot, ...]
    closed: Slot


class _Land:
    """Writes the code that looks at what is laid."""

    def __init__(self, ctx: Emitter, node: tiles.Land) -> None:
        self._ctx, self._code, self._span, self.board = ctx, ctx.code, node.span, node.board
        (self._tiles,) = ctx.layout.attributes[node.tile.attribute]
        (self._facings,) = ctx.layout.attributes[node.facing.attribute]
        self._fields = node.tile.attribute.owner
        self._tables = ctx.once(node.board, lambda: _Tables.of(node.board))
        self._size = len(node.board.cells)

    def by_side(self, number: Operand, side: Operand) -> Operand:
        """The number of a field's edge, or of a turned tile, or of that one's edge."""
        return self._code.op(Op.ADD, self._code.op(Op.MUL, number, _SIDES), side)

    def _split(self, edge: Operand) -> tuple[Operand, Operand]:
        return self._code.op(Op.SHR, edge, 2), self._code.op(Op.AND, edge, _SIDES - 1)

    def is_empty(self, field: Operand) -> Operand:
        return self._code.op(Op.EQ, self._code.load(self._tiles, field), NONE)

    def _turned(self, field: Operand) -> Operand:
        return self.by_side(*(self._code.load(one, field) for one in (self._tiles, self._facings)))

    def terrain(self, turned: Operand, side: Operand) -> Operand:
        return self._code.lookup(self._tables.terrain, self.by_side(turned, side))

    def terrain_on(self, field: Operand, side: Operand) -> Operand:
        """The field must have a tile."""
        return self.terrain(self._turned(field), side)

    def beside(self, field: Operand, side: Operand, at_the_rim: int) -> Operand:
        """The next field. Jumps to a label if there is none."""
        near = self._code.lookup(self._tables.beside, self.by_side(field, side))
        self._code.jump_if(self._code.op(Op.EQ, near, _RIM), at_the_rim)
        return 0 if near == _RIM else near

    def fail_if(self, truth: Operand, key: str, span: Span, field: Operand) -> None:
        assert self._fields
        with self._code.when(truth):
            self._code.fail(self._ctx.fault(key, span, ("place", self._fields)), field)

    def laid_edge(self, edge: Operand, span: Span) -> tuple[Operand, Operand]:
        """Its field and its side. Stops the game if no tile is there."""
        field, side = self._split(edge)
        self.fail_if(self.is_empty(field), "none.tile", span, field)
        return field, side

    def _each_laid(self, body: Callable[[Operand], None]) -> None:
        def visit(field: Operand) -> None:
            with (
                self._ctx.counting(self._size, self._span),
                self._code.when(self._code.negate(self.is_empty(field))),
            ):
                body(field)

        bitsets.count_up(self._code, 0, self._size - 1, visit)

    def free_places(self) -> tuple[Slot, ...]:
        code = self._code
        free, any_laid = code.copy([0] * words_for(self._size)), code.variable(0)

        def add_neighbours(field: Operand) -> None:
            code.put(any_laid, 1)
            for side in range(_SIDES):
                after = code.label()
                near = self.beside(field, side, after)
                code.jump_unless(self.is_empty(near), after)
                bitsets.include(code, free, near)
                code.enter(after)

        self._each_laid(add_neighbours)
        with code.when(code.negate(any_laid)):
            bitsets.include(code, free, self.board.field_at[0, 0])
        return free

    def ensure_free(self, field: Operand, span: Span) -> None:
        """The same as asking `free_places`, but quicker."""
        code, fine = self._code, self._code.label()
        self.fail_if(code.negate(self.is_empty(field)), "not-free.taken", span, field)
        for side in range(_SIDES):
            after = code.label()
            code.jump_unless(self.is_empty(self.beside(field, side, after)), fine)
            code.enter(after)
        self._each_laid(lambda _laid: self.fail_if(1, "not-free.alone", span, field))
        elsewhere = code.negate(code.op(Op.EQ, field, self.board.field_at[0, 0]))
        self.fail_if(elsewhere, "not-free.first", span, field)
        code.enter(fine)
        if reach := self.board.reach:
            # Only tiles that come from no pile, or from one for a second time, get this far.
            outermost = tuple(int(abs(x) + abs(y) == reach) for x, y in self.board.cells)
            self.fail_if(code.lookup(outermost, field), "not-free.no-room", span, field)

    def no_edges(self) -> tuple[Slot, ...]:
        """An empty set of them."""
        return self._code.copy([0] * words_for(_SIDES * self._size))

    def flood(self, start: Operand, seen: tuple[Slot, ...]) -> _Region:
        """Follows the region of a laid edge, and adds its edges to `seen`."""
        code, waiting = self._code, self.no_edges()
        found = _Region(
            code.variable(start), code.copy([0] * words_for(self._size)), code.variable(1)
        )
        word = code.variable(len(waiting))  # No earlier word has an edge.

        def reach(edge: Operand) -> None:
            with code.when(code.negate(bitsets.is_stored(code, seen, edge))):
                bitsets.include(code, seen, edge)
                bitsets.include(code, waiting, edge)
                for least, now in (
                    (word, code.op(Op.DIV, edge, WORD_BITS)),
                    (found.first_edge, edge),
                ):
                    code.put(least, code.least(now, least))

        reach(start)
        top, take, cross, after = code.enter(code.label()), *(code.label() for _ in range(3))
        code.jump_if(code.op(Op.EQ, word, len(waiting)), after)
        rest = code.snapshot(code.load(waiting, word))
        code.jump_if(rest, take)
        code.put(word, code.op(Op.ADD, word, 1))
        code.jump(top, take)

        code.store(waiting, word, code.op(Op.AND, rest, code.op(Op.SUB, rest, 1)))
        edge = code.op(Op.ADD, code.op(Op.MUL, word, WORD_BITS), code.unary(Op.LOWEST, rest))
        field, side = self._split(edge)
        with self._ctx.counting(self._size, self._span):
            bitsets.include(code, found.fields, field)
        joined = code.lookup(self._tables.joined, self.by_side(self._turned(field), side))
        bitsets.each_bit(code, (joined,), lambda other: reach(self.by_side(field, other)))
        near = self.beside(field, side, top)
        code.jump_unless(self.is_empty(near), cross)
        code.put(found.closed, 0)
        code.jump(top, cross)

        back = code.op(Op.XOR, side, 2)
        with code.when(code.op(Op.EQ, self.terrain_on(field, side), self.terrain_on(near, back))):
            reach(self.by_side(near, back))
        code.jump(top, after)
        return found

    def region(self, edge: Operand, span: Span) -> _Region:
        self.laid_edge(edge, span)
        return self.flood(edge, self.no_edges())


@emits(tiles.FreePlaces)
def _free_places(ctx: Emitter, node: tiles.FreePlaces) -> Operands:
    return _Land(ctx, node.land).free_places()


@emits(tiles.Fits)
def _fits(ctx: Emitter, node: tiles.Fits) -> Operands:
    code, land = ctx.code, _Land(ctx, node.land)
    tile, place, facing = (ctx.word(one) for one in (node.tile, node.place, node.facing))
    turned, result, done = land.by_side(tile, facing), code.variable(0), code.label()
    code.jump_unless(land.is_empty(place), done)
    for side in range(_SIDES):
        after = code.label()
        near = land.beside(place, side, after)
        code.jump_if(land.is_empty(near), after)
        own, other = land.terrain(turned, side), land.terrain_on(near, side ^ 2)
        code.branch(code.op(Op.EQ, own, other), after, done, after)
    code.put(result, 1)
    code.enter(done)
    return (result,)


@emits(tiles.RegionAt)
def _region_at(ctx: Emitter, node: tiles.RegionAt) -> Operands:
    land = _Land(ctx, node.land)
    edge = land.by_side(ctx.word(node.place), ctx.word(node.side))
    return (land.region(edge, node.span).first_edge,)


@emits(tiles.RegionsAt)
def _regions_at(ctx: Emitter, node: tiles.RegionsAt) -> Operands:
    code, land, places = ctx.code, _Land(ctx, node.land), ctx.value(node.places)
    seen, regions = land.no_edges(), land.no_edges()

    def from_edge(edge: Operand) -> None:
        with code.when(code.negate(bitsets.is_stored(code, seen, edge))):
            bitsets.include(code, regions, land.flood(edge, seen).first_edge)

    def from_place(place: Operand) -> None:
        with code.when(code.negate(land.is_empty(place))):
            first = land.by_side(place, 0)
            bitsets.count_up(code, first, code.op(Op.ADD, first, _SIDES - 1), from_edge)

    bitsets.each_bit(code, places, from_place)
    return regions


@emits(tiles.RegionFields)
def _region_fields(ctx: Emitter, node: tiles.RegionFields) -> Operands:
    return _Land(ctx, node.land).region(ctx.word(node.region), node.span).fields


@emits(tiles.RegionClosed)
def _region_closed(ctx: Emitter, node: tiles.RegionClosed) -> Operands:
    return (_Land(ctx, node.land).region(ctx.word(node.region), node.span).closed,)


@emits(tiles.RegionTerrain)
def _region_terrain(ctx: Emitter, node: tiles.RegionTerrain) -> Operands:
    land = _Land(ctx, node.land)
    return (land.terrain_on(*land.laid_edge(ctx.word(node.region), node.span)),)


@emits(tiles.Lay)
def _lay(ctx: Emitter, node: tiles.Lay) -> None:
    for let in (node.place, node.facing):
        ctx.locals[let.local] = (ctx.code.snapshot(ctx.word(let.value)),)
    _Land(ctx, node.land).ensure_free(ctx.locals[node.place.local][0], node.span)
    ctx.emit(node.put)
    ctx.emit(node.noting)
