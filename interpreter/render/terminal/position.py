"""The whole picture: the board, what each player has, the table and the dice."""

from collections.abc import Iterator

from ruleplay.diagnostics.words import say
from ruleplay.model.attributes import Attribute
from ruleplay.model.brought import FINAL_PLACE, OUT_OF_ROUND
from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import Kind
from ruleplay.render.covers import is_seen_on_board
from ruleplay.render.narration.change_words import is_brought
from ruleplay.render.narration.names import Names
from ruleplay.render.owners import owner_name
from ruleplay.render.palette import WHITE, Paint
from ruleplay.render.terminal.fields import board_lines
from ruleplay.render.terminal.landscape import landscape_lines
from ruleplay.render.terminal.signs import Signs, Token, chip
from ruleplay.render.terminal.text import Ink, Line, beside, width_of, wrapped
from ruleplay.render.tiles import comes_with_tiles, tiles_of
from ruleplay.runtime import history
from ruleplay.runtime.effects import EffectKind, effects_of
from ruleplay.runtime.history import MomentKind, Slot
from ruleplay.runtime.observation import observe
from ruleplay.runtime.play import Play
from ruleplay.runtime.view import Standing, varies

_NARROWEST_PANEL = 36
_GAP = 4

Entry = list[Line]
"""A name and a value, in pieces between which a line may break."""


def position_lines(play: Play, seat: int | None, width: int) -> list[Line]:
    """As a seat sees it; None sees every secret, and `ONLOOKER` none."""
    standing = Standing(play.game.compiled, seat)
    for moment in history.moments(play.last):
        standing.advance(moment)
    signs = Signs(standing, None if seat is None else _just_shown(play, seat))
    site = play.site
    active = (
        None
        if site is None
        else play.subject
        if site.kind is SiteKind.DECISION
        else standing.active
    )
    draw = landscape_lines if tiles_of(standing.game) else board_lines
    board = draw(signs, width) if standing.game.board else []
    edge = max(map(width_of, board), default=0) + _GAP
    if board and width - edge >= _NARROWEST_PANEL:
        return beside(board, [[], *_panel(signs, active, width - edge)], edge)
    return [*board, *([[]] if board else []), *_panel(signs, active, width)]


def _just_shown(play: Play, seat: int) -> set[Slot]:
    """In the turn of the latest input. Players remember for themselves where the others lie."""
    game, shown, decided = play.game.compiled, set(), False
    for moment in history.backwards(play.last):
        for effect in effects_of(game, observe(game, moment, seat)):
            if effect.kind is EffectKind.REVEAL and effect.note.attribute:
                shown.add((effect.note.attribute, effect.owner))
        if decided and moment.kind is MomentKind.TURN:
            break
        decided |= moment.kind is MomentKind.INPUT
    return shown


def _panel(signs: Signs, active: int | None, width: int) -> Iterator[Line]:
    game = signs.game
    shown = [attribute for attribute in game.attributes if _is_listed(signs, attribute)]
    rows: list[tuple[Line, list[Entry]]] = []
    for seat, name in enumerate(game.players.members):
        pointer = Ink("> " if seat == active else "  ", bold=True)
        head = [pointer, signs.token(Token(seat)), Ink(f" {name}", bold=seat == active)]
        rows.append((head, [_entry(signs, a, seat) for a in shown if a.seats]))
    table = [_entry(signs, attribute, None) for attribute in shown if not attribute.seats]
    dice = [_die(signs, name, faces) for name, faces in signs.standing.rolls.items()]
    for title, entries in ((say("terminal/table"), table), (say("terminal/rolled"), dice)):
        if any(entries):
            rows.append(([Ink(f"  {title}")], entries))
    margin = min(max(width_of(head) for head, _ in rows) + 2, width // 2)
    for head, entries in rows:
        start = [*head, Ink(" " * max(2, margin - width_of(head)))]
        yield from wrapped(start, _pieces(entries, width - margin), width, margin, 3)


def _pieces(entries: list[Entry], room: int) -> Iterator[Line]:
    """Each entry whole, unless it is too long for a line."""
    for entry in filter(None, entries):
        yield from wrapped([], entry, room, 0, 1)


def _is_listed(signs: Signs, attribute: Attribute) -> bool:
    """Not what never changes, what the board shows well enough, or what the turn has not set."""
    game = signs.game
    if not varies(attribute) or game.fields in attribute.kinds:
        return attribute is game.tree.team
    if comes_with_tiles(game, attribute):
        return False
    if attribute.per_turn:
        return signs.standing.values[attribute, 0] not in (attribute.start[0], None)
    return attribute.secret or not is_seen_on_board(game, attribute)


def _entry(signs: Signs, attribute: Attribute, seat: int | None) -> Entry:
    owner, seats, held = attribute.owner, attribute.seats, signs.standing.values
    indices = [i for i in range(attribute.count) if not seats or seats[i] == seat]
    names = Names(signs.game)
    label = names.of(attribute.name)
    is_zero = not any(any(held[attribute, index] or ()) for index in indices)
    if attribute is signs.game.tree.turns_to_miss and is_zero:
        return []
    if (
        is_brought(signs.game, attribute, FINAL_PLACE, OUT_OF_ROUND)
        and held[attribute, indices[0]] == attribute.start[0]
    ):
        return []
    has_two = bool(attribute.kinds[1:])
    if owner and owner is not signs.game.players and seats and not has_two:
        label = f"{names.sort(owner)} {label}"
    entry: Entry = [[Ink(label, dim=True)]]
    for index in indices:
        pieces = signs.value((attribute, index))
        if has_two or (owner and not seats):
            name = owner_name(signs.game, attribute, index)
            pieces[0] = [Ink(f"{name}{':' * has_two} "), *pieces[0]]
        if index != indices[-1]:
            pieces[-1] = [*pieces[-1], Ink(",")]
        entry += pieces
    return entry


def _die(signs: Signs, name: str, faces: tuple[int, ...]) -> Entry:
    of, _ = signs.game.dice[name]
    entry: Entry = [[Ink(Names(signs.game).of(name), dim=True)]]
    for face in faces:
        paint = (
            signs.palette.of(of)[face] if isinstance(of, Kind) else Paint(str(face), "", None, None)
        )
        entry.append([chip(paint.name, paint._replace(colour=paint.colour or WHITE))])
    return entry
