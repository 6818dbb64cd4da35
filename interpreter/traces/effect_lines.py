"""Whether a line of a trace tells an effect."""

from collections import Counter

from ruleplay.machine.instructions import bits, join_words
from ruleplay.model import values
from ruleplay.model.attributes import Words
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import ListOf, SetOf
from ruleplay.runtime.effects import Effect, EffectKind
from ruleplay.runtime.history import BY_NAME, size
from ruleplay.syntax import tree as syntax
from ruleplay.traces.lines import EffectLine

_CHANGES = (EffectKind.CHANGE, EffectKind.GAINS, EffectKind.LOSES)


def _counted(line: EffectLine) -> syntax.Node | None:
    """What a line such as `count(Ann.hand): 2 -> 3` counts."""
    place = line.place if isinstance(line, syntax.ChangeLine) else None
    is_count = isinstance(place, syntax.Call) and place.name.text == "count"
    return place.arguments[0] if isinstance(place, syntax.Call) and is_count else None


def _has_position(line: EffectLine, game: Compiled) -> bool:
    """Whether its place ends in a position in a pile, and not in a second owner."""
    if not isinstance(line, syntax.MoveLine | syntax.RevealLine):
        return False
    place = line.place
    if isinstance(place, syntax.Index) and isinstance(place.owner, syntax.Member):
        name = place.owner.name.text
        return not any(one.name == name and one.kinds[1:] for one in game.attributes)
    return isinstance(place, syntax.Index)


def subject_of(line: EffectLine, game: Compiled) -> str:
    """The place or the ability that a line is about."""
    if isinstance(line, syntax.AbilityLine):
        return line.name.text
    if _has_position(line, game) and isinstance(line.place, syntax.Index):
        return values.path_text(line.place.owner)
    return values.path_text(_counted(line) or line.place)


class Fitting:
    """Is given one effect after the other, and says yes to the last that a line tells. One line may
    sum up several changes, or several cards, in a row."""

    def __init__(self, line: EffectLine, game: Compiled) -> None:
        self._line, self._players, self._path = line, game.players.members, subject_of(line, game)
        self._has_position = _has_position(line, game)
        self._begun = False
        self._cards: list[int] = []

    def __call__(self, effect: Effect) -> bool:
        line, path, of = self._line, effect.path(quoted=False), effect.type
        if isinstance(line, syntax.RevealLine) and not effect.is_of_cards:
            shown = path == values.path_text(line.place) and self._is_shown(line, effect)
            return shown and values.encode(of, values.literals(line.values)) == effect.new
        if path != self._path:
            return False
        match line:
            case syntax.AbilityLine():
                card = values.encode(of, values.literal(line.card))
                return effect.kind is EffectKind.ABILITY and card == effect.new
            case syntax.PileLine():
                return effect.kind == line.state.text and effect.is_of_cards and not effect.new
            case syntax.RevealLine():
                return self._is_shown(line, effect) and self._has_cards(line, effect)
            case syntax.MoveLine():
                target = effect.note.target and effect.note.target.path(effect.receiver, False)
                fits = (target, effect.under) == (values.path_text(line.target), line.under)
                return fits and self._has_cards(line, effect)
            case syntax.SetChangeLine():
                members = isinstance(of, SetOf) and values.encode(of, values.literals(line.values))
                changed = members and join_words(members)
                return effect.kind == line.direction and changed == effect.difference
        return effect.kind in _CHANGES and self._completes(line, effect)

    def _completes(self, line: syntax.ChangeLine, effect: Effect) -> bool:
        of, counted = effect.type, _counted(line)

        def fits(node: syntax.Node, words: Words) -> bool:
            if counted:
                return isinstance(of, SetOf | ListOf) and values.literal(node) == size(of, words)
            return values.encode(of, values.literal(node)) == words

        self._begun = self._begun or fits(line.old, effect.old)
        return self._begun and fits(line.new, effect.new)

    def _is_shown(self, line: syntax.RevealLine, effect: Effect) -> bool:
        if effect.kind is not EffectKind.REVEAL or (effect.viewers < 0) != (not line.viewers):
            return False
        viewers = {self._players[seat] for seat in bits(max(effect.viewers, 0))}
        return all(name.text in viewers for name in line.viewers or ())

    def _has_cards(self, line: syntax.MoveLine | syntax.RevealLine, effect: Effect) -> bool:
        """In any order, as a hand is listed. `?` stands for any card."""
        position = line.place.position if isinstance(line.place, syntax.Index) else None
        if (
            position
            and self._has_position
            and not self._cards
            and effect.position not in (BY_NAME, values.literal(position))
        ):
            return False
        listed = line.values
        if len(listed) == 1 and isinstance(listed[0], syntax.ListOf | syntax.SetOf):
            listed = listed[0].items or ()
        named = (one for one in listed if not isinstance(one, syntax.Hidden))
        wanted = Counter(values.encode(effect.type, values.literal(one)) for one in named)
        self._cards += effect.new
        latest = self._cards[-max(len(listed), len(effect.new)) :]
        return len(latest) == len(listed) and wanted <= Counter((card,) for card in latest)
