"""What happens in an example, in words."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ruleplay.model.attributes import Attribute, Words
from ruleplay.model.inputs import Site
from ruleplay.model.types import Kind, SetOf, Type, core
from ruleplay.render.book.claims import claims
from ruleplay.render.palette import spoken
from ruleplay.render.panels import Item, Panels
from ruleplay.runtime import history, refusals
from ruleplay.runtime.history import Effect, Moment
from ruleplay.runtime.play import Play
from ruleplay.runtime.view import members
from ruleplay.syntax import tree as syntax
from ruleplay.traces.examples.runner import Outcome
from ruleplay.traces.lines import InputLine, head_of, value_of


class Told(NamedTuple):
    """A line of the story. `kind` is turn, input, effect, refusal, claim or closing."""

    kind: str
    text: str
    items: tuple[Item, ...] = ()
    because: str = ""
    dice: tuple[str, ...] = ()
    """The dice that it rolls."""


class Story:
    """Inputs that the example leaves out are told only if something follows from them."""

    def __init__(self, outcome: Outcome, play: Play, panels: Panels) -> None:
        game = self._game = play.game.compiled
        self._play, self._panels = play, panels
        chain = history.moments(play.last)
        begun = next((at for at, one in enumerate(chain) if one.kind == "turn"), len(chain))
        written, refused = self._match(outcome.example, chain)
        silent = {
            id(moment)
            for at, moment in enumerate(chain)
            if id(moment) not in written and (at < begun or not any(history.effects(game, moment)))
        }
        claimed = _claims_after(chain, silent, outcome.judged)
        while len(chain) > begun and id(chain[-1]) in silent and id(chain[-1]) not in refused:
            chain.pop()
        self.chain, self.begun = chain, begun
        """The moments that matter, and how many of them come before the first turn."""
        self.lines = _rolls_together(self._story(silent, refused, claimed))

    def _match(
        self, example: syntax.Example, chain: list[Moment]
    ) -> tuple[set[int], dict[int, list[Told]]]:
        """The moments that the example writes down, and what it refuses after each moment."""
        written: set[int] = set()
        refused: dict[int, list[Told]] = {}
        probe, at = self._play.copy(), 0
        for one in example.lines:
            asked = one.line if isinstance(one, syntax.Refuse) else one
            if not isinstance(asked, InputLine):
                continue
            value, span = value_of(asked)
            for place in range(at, len(chain)):
                probe.last = chain[place]
                if probe.site is None or probe.head != head_of(asked):
                    continue
                option = probe.site.option(value)
                if one is not asked:
                    rule = refusals.refusing_rule(self._game, probe.last, probe.site, option)
                    told = self._input(probe.site, probe.subject, option, span.text)
                    told = told._replace(kind="refusal", because=rule.sentence if rule else "")
                    refused.setdefault(id(probe.last), []).append(told)
                    break
                if place + 1 < len(chain) and chain[place + 1].option == option:
                    at = place + 1
                    written.add(id(chain[at]))
                    break
        return written, refused

    def _story(
        self, silent: set[int], refused: dict[int, list[Told]], claimed: dict[int, list[Told]]
    ) -> Iterator[Told]:
        for at, moment in enumerate(self.chain):
            if moment.kind == "turn":
                yield Told("turn", f"{self._game.players.members[moment.subject]}'s turn")
            elif moment.site and id(moment) not in silent:
                yield self._input(moment.site, moment.subject, moment.option)
            if at >= self.begun:
                yield from map(self._effect, history.effects(self._game, moment))
            yield from claimed.get(id(moment), ())
            yield from refused.get(id(moment), ())
        if self._play.result:
            yield Told("closing", self._play.outcome())

    def _input(self, site: Site, subject: int, option: int | None, written: str = "") -> Told:
        if site.kind == "roll" and option is not None:
            face = self._panels.die(site.name, site.parts[0].word(option))
            return Told("input", f"Roll {spoken(site.name)}:", (face,), dice=(site.name,))
        shown = spoken(written)
        if option is not None and option == site.combinations:
            shown = spoken(site.way_out)
        elif option is not None:
            parts = [self._words(*part) for part in site.words(option)]
            named = zip(site.parts, parts, strict=True)
            shown = ", ".join(
                f"{spoken(part.name)} {text}" if text.isdigit() and len(parts) > 1 else text
                for part, text in named
            )
        if site.kind == "decision":
            player = self._game.players.members[subject]
            return Told("input", f"{player}, {spoken(site.name)}: {shown}")
        what = self._place(site.attribute, subject) if site.attribute else spoken(site.name)
        return Told("input", f"{'Dealt to' if site.kind == 'deal' else 'Roll'} {what}: {shown}")

    def _effect(self, effect: Effect) -> Told:
        held = effect.note.attribute
        of = held.type if held else effect.note.type
        assert of
        what = self._place(held, effect.owner) if held else spoken(effect.note.name)
        if effect.kind == "reveal":
            return Told("effect", f"{what} is shown: {self._words(of, effect.new)}")
        if isinstance(of, SetOf):
            moved = self._words(of, (effect.difference,))
            return Told("effect", f"{what}: {effect.kind} {moved}")
        return Told(
            "effect", f"{what}: {self._words(of, effect.old)} → {self._words(of, effect.new)}"
        )

    def _place(self, attribute: Attribute, index: int) -> str:
        name, owner = spoken(attribute.name), attribute.owner
        if owner is None:
            return name
        whose = self._words(owner, (index,))
        return f"{'field ' * isinstance(owner.members[index], int)}{whose}'s {name}"

    def _words(self, of: Type, words: Words) -> str:
        kind, held = core(of), members(of, words)
        if not isinstance(kind, Kind):
            return ", ".join(map(str, held)) or "none"
        if kind is self._game.players:
            return ", ".join(str(kind.members[seat]) for seat in held) or "none"
        return ", ".join(_member(kind, word) for word in held) or "none"


def _claims_after(
    chain: list[Moment], silent: set[int], judged: Iterable[tuple[syntax.Node, Moment]]
) -> dict[int, list[Told]]:
    """What the example expects, under the last moment in which something had happened."""
    latest, under = chain[0], {}
    for moment in chain:
        latest = moment if id(moment) not in silent or not moment.position.turns else latest
        under[id(moment)] = id(latest)
    found: dict[int, list[Told]] = {}
    for line, moment in judged:
        found.setdefault(under[id(moment)], []).extend(Told("claim", one) for one in claims(line))
    return found


def _rolls_together(story: Iterable[Told]) -> list[Told]:
    """Different dice that are rolled one after the other share a line."""
    lines: list[Told] = []
    for told in story:
        last = lines[-1] if lines and lines[-1].kind == told.kind == "input" else None
        if last and last.dice and told.dice and told.dice[0] not in last.dice:
            dice = last.dice + told.dice
            text = f"Roll {spoken(', '.join(dice))}:"
            lines[-1] = Told("input", text, last.items + told.items, dice=dice)
        else:
            lines.append(told)
    return lines


def _member(kind: Kind, word: int) -> str:
    """A piece, which a trace calls `Ann.pawns[2]`, becomes `Ann's pawn 2`."""
    piece = re.fullmatch(r"(.*)\.\w+\[(\d+)\]", str(kind.members[word]))
    if piece:
        return f"{piece[1]}'s {spoken(kind.name.lower())} {piece[2]}"
    return spoken(kind.texts[word])
