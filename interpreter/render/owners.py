"""How pictures name and place the values of an attribute that has two owners."""

from collections.abc import Iterator

from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import TRUTH, Kind, Number, core
from ruleplay.model.values import members
from ruleplay.render.piles import spread
from ruleplay.runtime.history import Slot
from ruleplay.runtime.view import Standing


def owner_name(game: Compiled, attribute: Attribute, index: int) -> str:
    """Whose a value is, apart from the player in whose panel or colour it stands."""
    names, seat = [], attribute.seats and attribute.seats[index]
    for kind, at in attribute.owners(index):
        name = game.words.title(kind, at)
        if seat is not None and kind is game.players and at == seat:
            seat = None
        elif seat is not None and name.endswith("]"):
            names.append(name.rpartition("[")[2][:-1])
            seat = None
        elif kind is not game.fields:
            names.append(name)
    return " ".join(names)


def field_of(game: Compiled, slot: Slot) -> int | None:
    """The field that is one of a value's owners, if any."""
    return next((at for kind, at in slot[0].owners(slot[1]) if kind is game.fields), None)


def shared_with_field(standing: Standing, field: int) -> Iterator[tuple[int | None, str]]:
    """What a field owns together with something else, if it is seen and says anything: the seat
    that it belongs to, and a short text."""
    game = standing.game
    for attribute in game.in_sight:
        if attribute.kinds[1:] and game.fields in attribute.kinds:
            first, second = map(len, attribute.kinds)
            indexes = range(field, first * second, second)
            if attribute.kinds[0] is game.fields:
                indexes = range(field * second, (field + 1) * second)
            for index in indexes:
                if (text := _short(standing, (attribute, index))) is not None:
                    seat = attribute.seats[index] if attribute.seats else None
                    yield seat, f"{owner_name(game, attribute, index)} {text}".strip()


def _short(standing: Standing, slot: Slot) -> str | None:
    game, of, words = standing.game, slot[0].type, standing.values[slot]
    if cards := spread(standing, slot):
        return str(cards.size) if cards.size else None
    held, kind = members(of, words) if words else [], core(of)
    if not held or (held == [0] and (of is TRUTH or isinstance(of, Number))):
        return None
    if of is TRUTH:
        return ""
    return " ".join(
        game.words.title(kind, at) if isinstance(kind, Kind) else str(at) for at in held
    )
