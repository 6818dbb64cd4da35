"""What is costly to make for a game, made once in each process and shared by its threads."""

from collections.abc import Callable, Hashable
from threading import RLock
from typing import TYPE_CHECKING, TypeVar, cast
from weakref import WeakKeyDictionary

from ruleplay.model.compiled import NoteKind
from ruleplay.runtime.game import Game

if TYPE_CHECKING:
    from ruleplay.machine.native.playouts import Playouts
    from ruleplay.machine.native.steps import Steps
    from ruleplay.machine.results import Counters

_T = TypeVar("_T")

_made: WeakKeyDictionary[Game, dict[Hashable, object]] = WeakKeyDictionary()
_lock = RLock()


def once(game: Game, what: Hashable, make: Callable[[], _T]) -> _T:
    """The thing must not refer to the game, or neither would ever be freed."""
    with _lock:
        made = _made.setdefault(game, {})
        if what not in made:
            made[what] = make()
        return cast(_T, made[what])


def event_names(game: Game) -> list[str]:
    """The events that can fire, in the order of the file. Others only mark fields."""
    firing = {note.name for note in game.compiled.notes if note.kind is NoteKind.EVENT}
    return [name for name in game.compiled.events if name in firing]


def field_names(game: Game) -> list[str]:
    """The fields, if anything can land on one."""
    compiled = game.compiled
    if compiled.fields and any(note.kind is NoteKind.LAND for note in compiled.notes):
        return [str(name) for name in compiled.fields.members]
    return []


def counters(game: Game) -> "Counters":
    """One place for each of `event_names`, then one for each of `field_names`."""
    from ruleplay.machine.results import Counter

    events, fields = event_names(game), field_names(game)
    found = {}
    for number, note in enumerate(game.compiled.notes):
        if note.kind is NoteKind.EVENT:
            found[number] = Counter(events.index(note.name))
        elif note.kind is NoteKind.LAND:
            found[number] = Counter(len(events), len(fields))
    return found


def native_playouts(game: Game, resuming: bool, counting: bool, quick: bool = False) -> "Playouts":
    """Native code for whole games."""
    from ruleplay.machine.native.playouts import Playouts

    def make() -> Playouts:
        return Playouts(game.compiled.program, counters(game) if counting else {}, resuming, quick)

    return once(game, ("playouts", resuming, counting, quick), make)


def native_steps(game: Game) -> "Steps":
    """Native code for single steps."""
    from ruleplay.machine.native.steps import Steps

    return once(game, "steps", lambda: Steps(game.compiled.program))
