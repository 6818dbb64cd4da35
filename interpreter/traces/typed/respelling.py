"""Puts a game's own names in place of those that a person has typed, and finds the unknown ones.

What a word means depends on the sort of thing that can stand there, never on what is legal just
then: a slip must not be taken for another move.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar, cast

from ruleplay.diagnostics.record import Diagnostic, diagnostic
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import help_for, nearest, sort_named
from ruleplay.diagnostics.words import MOST_LISTED, Phrase, Text
from ruleplay.model import values
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import TRUTH, Kind, ListOf, Number, Optional, SetOf, Type, core
from ruleplay.runtime.effects import EffectKind
from ruleplay.syntax import tree as syntax
from ruleplay.traces.keywords import keyword_for, means
from ruleplay.traces.typed.vocabulary import Names, Vocabulary, constants

_Word = syntax.Name | syntax.Text
_W = TypeVar("_W", bound=_Word)
_STATES = constants(EffectKind.SHUFFLED, EffectKind.RESET)


class Respeller:
    """A line with a word that is unknown or ambiguous keeps that word."""

    def __init__(self, vocabulary: Vocabulary, names_players: bool = True) -> None:
        self.words, self._names_players = vocabulary, names_players
        self.found: list[Diagnostic] = []
        """What is wrong whatever has happened in the game."""
        self._values: dict[tuple[object, ...], Names] = {}
        self._player = ""
        """Whose decision is being read."""

    def lines(self, steps: syntax.Nodes) -> syntax.Nodes:
        """All the steps of a trace."""
        return tuple(new for line in steps for new in self._line(line))

    def word(self, node: _W, names: Names) -> _W:
        """One name, among those that can stand there."""
        meant = names.meant(node.text)
        if len(meant) == 1:
            return node if node.text == meant[0] else cast(_W, node.but(text=meant[0]))
        self._refuse(node, names)
        return node

    def _refuse(self, node: _Word, names: Names, options: Text = "") -> None:
        if meant := names.meant(node.text):
            exact = [values.word(str(name)) for name in meant]
            found = diagnostic("unknown-name.ambiguous", node.span, name=node.text, names=exact)
            self.found.append(found)
            return
        exact = [name for name in names.exact if isinstance(name, str)]
        shown = [text for texts in names.spellings.values() for text in texts]
        near = nearest(node.text, [*shown, *exact])
        hint: Text = Phrase("hint/did-you-mean", name=near) if near else ""
        if options:
            hint = Phrase("list/sentences", sentences=(hint, options))
        elif names.sort == "player" and not self._names_players:
            others = ["..."] * (len(exact) > 1)
            line = ", ".join([f"players {values.word(node.text)}", *others])
            hint = Phrase("mismatch/name-players", line=line)
        elif not near or near in exact:
            hint = help_for(names.sort, node.text, exact)
        key = "unknown-name.typed" if names.sort == "thing" else "unknown-name"
        what = sort_named(names.sort)
        facts = {"what": what, "name": node.text, "translated": bool(near and near not in exact)}
        self.found.append(diagnostic(key, node.span, "", hint=hint, **facts))

    def _line(self, line: syntax.Node) -> Iterable[syntax.Node]:
        words, self._player = self.words, ""
        match line:
            case syntax.DecisionLine():
                return self._decision(line)
            case syntax.RollLine():
                return [self._roll(line)]
            case syntax.DealLine():
                place, types = self._place(line.place)
                things = self.listed([line.value], types)
                return [line.but(place=place, value=thing) for thing in things]
            case syntax.TurnHeading(player=syntax.Name() | syntax.Text() as player):
                return [line.but(player=self.word(player, words.players))]
            case syntax.ChangeLine():
                place, types = self._place(line.place)
                old, new = (self.value(one, types) for one in (line.old, line.new))
                return [line.but(place=place, old=old, new=new)]
            case syntax.SetChangeLine() | syntax.RevealLine() | syntax.MoveLine():
                place, types = self._place(line.place)
                new = line.but(place=place, values=self.listed(line.values, types))
                if isinstance(line, syntax.MoveLine):
                    return [new.but(target=self._place(line.target)[0])]
                if isinstance(line, syntax.RevealLine) and line.viewers:
                    viewers = tuple(self.word(one, words.players) for one in line.viewers)
                    return [new.but(viewers=viewers)]
                return [new]
            case syntax.PileLine():
                state = self.word(line.state, _STATES)
                return [line.but(place=self._place(line.place)[0], state=state)]
            case syntax.AbilityLine():
                name = self.word(line.name, words.abilities)
                return [line.but(name=name, card=self.value(line.card, words.kinds))]
        return [line]

    def _roll(self, line: syntax.RollLine) -> syntax.RollLine:
        if line.die.span.column == line.span.column and not self.words.dice.meant(line.die.text):
            facts = {"word": line.die.text, "value": line.value.span.text}
            self.found.append(diagnostic("syntax.trace-who", line.span, "", **facts))
            return line
        die = self.word(line.die, self.words.dice)
        if die.text not in self.words.game.dice:
            return line
        sites = self.words.sites(SiteKind.ROLL, die.text)
        face = self.value(line.value, [self.words.game.dice[die.text][0]])
        is_number = isinstance(face, syntax.Integer)
        if sites and is_number and sites[0].option(values.literal(face)) is None:
            options = _allowed(sites[0].parts[0].type)
            said = {"name": line.die.text, "value": face.span.text, "options": options}
            self.found.append(diagnostic("illegal-move.roll", face.span, "", **said))
        return line.but(die=die, value=face)

    def _decision(self, line: syntax.DecisionLine) -> Iterable[syntax.Node]:
        words = self.words
        player, decision = self._head(line)
        if not words.players.meant(player.text):
            # The grammar takes `Roll die: 3` for a decision of somebody called Roll.
            keyword = keyword_for(player.text, "roll", "deal", "reveal")
            if keyword == "deal":
                deals = (syntax.DealLine(line.span, decision, one) for one in line.values)
                return self.lines(tuple(deals))
            if keyword == "reveal":
                return self._line(syntax.RevealLine(line.span, decision, None, line.values))
            if keyword and len(line.values) == 1:
                return [self._roll(syntax.RollLine(line.span, decision, line.values[0]))]
            head = player.span._replace(end_column=decision.span.end_column)
            if words.dice.meant(head.text) and len(line.values) == 1:
                die = syntax.Name(head, head.text)
                return [self._roll(syntax.RollLine(line.span, die, line.values[0]))]
            if words.dice.meant(decision.text) and not words.decisions.meant(decision.text):
                self._refuse(player, constants("roll"))
                return [line]
        verb, _, rolled = decision.text.partition(" ")
        if (
            means(verb, "roll")
            and words.dice.meant(rolled)
            and not words.decisions.meant(decision.text)
        ):
            rest = f"{rolled}:{line.span.text.partition(':')[2]}"
            self.found.append(diagnostic("syntax.trace-nobody-rolls", line.span, rest=rest))
            return [line]
        player, decision = self.word(player, words.players), self._fitting(decision, line.values)
        self._player = player.text
        chosen = self._choice(line.values, words.sites(SiteKind.DECISION, decision.text))
        return [line.but(player=player, decision=decision, values=chosen)]

    def _head(self, line: syntax.DecisionLine) -> tuple[_Word, syntax.Name]:
        """Either may have several words."""
        player, decision, words = line.player, line.decision, self.words
        splits = [(player, decision)]
        for gap in re.finditer(r"\s+", decision.text) if isinstance(player, syntax.Name) else ():
            span = player.span._replace(end_column=decision.span.column + gap.start())
            rest = decision.span._replace(column=decision.span.column + gap.end())
            splits.append((syntax.Name(span, span.text), syntax.Name(rest, rest.text)))
        return max(
            splits,
            key=lambda pair: (
                bool(words.players.meant(pair[0].text)) + bool(words.decisions.meant(pair[1].text))
            ),
        )

    def _fitting(self, decision: syntax.Name, chosen: syntax.Nodes) -> syntax.Name:
        """Of decisions that are shown alike, the one that can have these values."""
        meant, fitting = self.words.decisions.meant(decision.text), []
        for name in meant if meant[1:] else ():
            trial, sites = Respeller(self.words), self.words.sites(SiteKind.DECISION, str(name))
            tried = trial._choice(chosen, sites)
            is_open = not any(isinstance(node, syntax.Hidden) for node in syntax.walk(tried))
            if is_open and any(site.option(values.literals(tried)) is not None for site in sites):
                fitting.append(name)
        if len(fitting) == 1:
            return decision.but(text=fitting[0])
        return self.word(decision, self.words.decisions)

    def _choice(self, chosen: syntax.Nodes, sites: list[Site]) -> syntax.Nodes:
        ways_out = [site.way_out for site in sites if site.way_out]
        alike = [site for site in sites if len(site.parts) == len(chosen) > 1]
        if not alike:
            return self.listed(chosen, [p.type for site in sites for p in site.parts], ways_out)
        return tuple(
            self.value(node, [site.parts[at].type for site in alike])
            for at, node in enumerate(chosen)
        )

    def listed(
        self, nodes: Iterable[syntax.Node], types: Sequence[Type], ways_out: Sequence[str] = ()
    ) -> syntax.Nodes:
        """Values with commas or "and" between them."""
        names = self._names_of(types, ways_out)
        parts = (part for node in nodes for part in _split_at_and(node, names))
        return tuple(self.value(part, types, ways_out) for part in parts)

    def value(
        self, node: syntax.Node, types: Sequence[Type], ways_out: Sequence[str] = ()
    ) -> syntax.Node:
        """Of one of some types. Without any, nothing is known of it."""
        if isinstance(node, syntax.SetOf | syntax.ListOf):
            return node.but(items=node.items and self.listed(node.items, types))
        if isinstance(node, syntax.Member | syntax.Index):
            return self._path(node)
        if not types or not isinstance(node, _Word):
            return node
        names = self._names_of(types, ways_out)
        meant = names.meant(node.text) or names.meant(f"{self._player} {node.text}")
        if len(meant) != 1:
            listed = Phrase("list/any-of", items=[*map(_allowed, types[:1]), *ways_out[:1]])
            self._refuse(node, names, Phrase("typed/it-can-be", options=listed))
            return node
        if isinstance(meant[0], int):
            return syntax.Integer(node.span, meant[0])
        is_member = any(isinstance(k, Kind) and meant[0] in k.index for k in map(core, types))
        if meant[0] in values.CONSTANTS and not is_member:
            return syntax.Constant(node.span, meant[0])
        return node.but(text=meant[0])

    def _names_of(self, types: Sequence[Type], ways_out: Sequence[str]) -> Names:
        key = (*types, *ways_out)
        if key not in self._values:
            kinds = [kind for kind in map(core, types) if isinstance(kind, Kind)]
            names = self.words.among("thing", kinds) | self.words.names("thing", ways_out)
            if any(isinstance(of, Optional | SetOf | ListOf) for of in types):
                names |= constants("none")
            self._values[key] = names
        return self._values[key]

    def _path(self, node: syntax.Node) -> syntax.Node:
        if isinstance(node, syntax.Member):
            owner = self._path(node.owner)
            return node.but(owner=owner, name=self.word(node.name, self.words.owned))
        if isinstance(node, syntax.Index):
            kinds = [kind for kind in self.words.kinds if kind is not TRUTH]
            is_plain = isinstance(node.owner, _Word)
            owner = self._place(node.owner)[0] if is_plain else self._path(node.owner)
            return node.but(owner=owner, position=self.value(node.position, kinds))
        if isinstance(node, syntax.Call):
            return node.but(name=node.name.but(text=node.name.text.lower()))
        return self.word(node, self.words.owners) if isinstance(node, _Word) else node

    def _place(self, node: syntax.Node) -> tuple[syntax.Node, list[Type]]:
        """With the types of the attributes that have its name."""
        if isinstance(node, syntax.Call) and means(node.name.text, "count"):
            counted = tuple(self._place(one)[0] for one in node.arguments)
            return node.but(name=node.name.but(text="count"), arguments=counted), []
        last = node = (
            self.word(node, self.words.of_table) if isinstance(node, _Word) else self._path(node)
        )
        while isinstance(last, syntax.Index):
            last = last.owner
        name = last.name.text if isinstance(last, syntax.Member) else values.path_text(last)
        return node, self.words.types_of(name)


def _allowed(of: Type) -> Phrase:
    if isinstance(of, Number) and of.high - of.low < MOST_LISTED // 2:
        return Phrase("list/any-of", items=range(of.low, of.high + 1))
    return values.allowed(of)


def _split_at_and(node: syntax.Node, names: Names) -> Iterator[syntax.Node]:
    """Unless the whole is a name, as a card's title may be."""
    if not isinstance(node, syntax.Name) or names.meant(node.text):
        yield node
        return
    start, span = 0, node.span
    for word in re.finditer(r"\s+(\w+)(?=\s+\S)|$", node.text):
        if not word[0] or means(word[1], "and"):
            yield _piece(span, start, word.start())
            start = len(node.text) - len(node.text[word.end() :].lstrip())


def _piece(span: Span, start: int, end: int) -> syntax.Node:
    part = span._replace(column=span.column + start, end_column=span.column + end)
    if re.fullmatch("[0-9]{1,9}", part.text):
        return syntax.Integer(part, int(part.text))
    return syntax.Name(part, part.text)
