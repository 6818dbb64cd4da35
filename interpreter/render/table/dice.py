"""The dice that lie on the table."""

from ruleplay.model.attributes import Attribute
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import Kind, ListOf, PileOf, SetOf, core
from ruleplay.model.values import members
from ruleplay.runtime.effects import EffectKind, effects_of
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.view import Standing


def die_held_in(game: Compiled, attribute: Attribute) -> str | None:
    """The die whose face a player keeps in an attribute, if it is such a one."""
    kind = core(attribute.type)
    if not attribute.seats or isinstance(attribute.type, SetOf | ListOf | PileOf):
        return None
    dice = (name for name, die in game.dice.items() if die[0] is kind and isinstance(kind, Kind))
    return next(dice, None) if attribute.address is not None else None


class Tray:
    """A die stays as it fell until it is rolled again, so that a quick turn can still be seen."""

    def __init__(self, game: Compiled) -> None:
        self._game = game
        rolls = [site for site in game.sites if site.kind is SiteKind.ROLL]
        in_cups = {core(one.type) for one in game.attributes if one.secret}
        shown = {one.name for one in rolls if not (one.secret and one.parts[0].item in in_cups)}
        self._held = {one: die for one in game.attributes if (die := die_held_in(game, one))}
        self.faces: dict[str, tuple[int, ...]] = {name: () for name in game.dice if name in shown}
        self.current: set[str] = set()
        """Those that were rolled or taken up in this turn."""
        self.throws = dict.fromkeys(self.faces, 0)
        """How often each was rolled, which tells a new roll from an equal one before it."""
        self._taken_up: dict[str, tuple[int, ...]] = {}

    def advance(self, seen: Moment, standing: Standing) -> None:
        """With an observed moment that the standing has taken in. A held die that a player gives
        up comes back to the tray."""
        if seen.kind is MomentKind.TURN:
            self._taken_up = {}
        for effect in effects_of(self._game, seen) if self._held else ():
            die = effect.note.attribute and self._held.get(effect.note.attribute)
            if die and effect.kind is EffectKind.CHANGE and not members(effect.type, effect.new):
                self._taken_up[die] = (*self._taken_up.get(die, ()), *effect.old)
        self.current = {*self._taken_up, *standing.rolls} & self.faces.keys()
        if seen.site and seen.site.kind is SiteKind.ROLL and seen.site.name in self.faces:
            self.faces[seen.site.name] = ()  # for a roll that the seat does not see
            self.throws[seen.site.name] += 1
        for name in self.current:
            self.faces[name] = self._taken_up.get(name, ()) + standing.rolls.get(name, ())
