"""Puts lines of a rule file into the catalogue's words, where the file has no sentence for them.

It works on what was written, since checking folds names away. What has no wording gives None.
"""

from collections.abc import Callable
from functools import cached_property

from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase, Text, has_wording
from ruleplay.model.checked import CheckedGame
from ruleplay.model.outline import Naming
from ruleplay.model.types import Number
from ruleplay.syntax import tree as syntax

_RELATIONS = {
    **{"is": "is", "is not": "is-not", "in": "in", "not in": "not-in"},
    **{"<": "less", "<=": "at-most", ">": "more", ">=": "at-least"},
}
_OPPOSITES = {"is": "is not", "in": "not in", "<": ">=", ">": "<="}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}
_OPERATIONS = {"+": "plus", "-": "minus", "*": "times", "/": "divided", "mod": "remainder"}
_HEADS = (syntax.ForEach, syntax.Repeat, syntax.WhileLoop, syntax.Later, syntax.OnMove, syntax.When)


class _NoWords(Exception):
    pass


class Paraphrases:
    """For the lines of some files, by their places."""

    def __init__(self, files: syntax.Nodes, game: CheckedGame, naming: Naming) -> None:
        self._files, self._game, self._naming = files, game, naming

    @cached_property
    def _written(self) -> dict[Span, list[syntax.Node]]:
        found: dict[Span, list[syntax.Node]] = {}
        for node in syntax.walk(self._files):
            found.setdefault(node.span, []).append(node)
        return found

    @cached_property
    def _words(self) -> set[str]:
        """Those that stand for themselves: the ways out, and the readings of options."""
        nodes = [node for nodes in self._written.values() for node in nodes]
        ways_out = {node.word.text for node in nodes if isinstance(node, syntax.WayOut)}
        options = (node for node in nodes if isinstance(node, syntax.WordOption))
        return ways_out | {word.text for option in options for word in option.words}

    def _first(self, span: Span, word: Callable[[syntax.Node], Text]) -> Text | None:
        try:
            return word(self._written[span][0]) if span in self._written else None
        except _NoWords:
            return None

    def condition(self, span: Span) -> Text | None:
        """A clause to follow "if"."""
        return self._first(span, self._clause)

    def claim(self, span: Span) -> Text | None:
        """What an example expects, as a line of its own."""
        return self._first(span, self._claim)

    def step(self, span: Span) -> Text | None:
        """A statement as a sentence, or the head of a block as the words before it."""
        return self._first(span, self._step)

    def _claim(self, node: syntax.Node) -> Text:
        if any(isinstance(part, syntax.Mapping | syntax.Where) for part in syntax.walk(node)):
            raise _NoWords  # Nobody could follow them, and the example is whole without.
        if isinstance(node, syntax.Compare) and node.operator == "is":
            thing, value = self._thing(node.left), self._thing(node.right)
            return Phrase("plain/claim-value", thing=thing, value=value)
        return Phrase("plain/claim", condition=self._clause(node))

    def _clause(self, node: syntax.Node, holds: bool = True) -> Text:
        so = "" if holds else "-not"
        match node:
            case syntax.NegationOf():
                return self._clause(node.operand, not holds)
            case syntax.Logic():
                joint = "and" if (node.operator == "and") == holds else "or"
                left, right = (self._side(side, node, holds) for side in (node.left, node.right))
                return Phrase(f"plain/{joint}", left=left, right=right)
            case syntax.Compare():
                operator = node.operator if holds else _OPPOSITES[node.operator]
                left, right = self._thing(node.left), self._thing(node.right)
                return Phrase(f"plain/{_RELATIONS[operator]}", left=left, right=right)
            case syntax.Call(name=syntax.Name(text="any"), arguments=(some,)):
                return Phrase(f"plain/any{so}", things=self._thing(some))
            case syntax.Call(name=syntax.Name(text="all"), arguments=(syntax.Mapping() as each,)):
                facts = {"name": self._name(each.variable), "condition": self._clause(each.value)}
                return Phrase(f"plain/all{so}", among=self._among(each), **facts)
            case syntax.Call() if self._is_own(node.name):
                things = list(map(self._thing, node.arguments))
                return Phrase(f"plain/holds-for{so}", name=self._name(node.name), things=things)
            case syntax.Member(name=syntax.Name(text="out_of_round")):
                return Phrase(f"plain/out{so}", player=self._thing(node.owner))
            case syntax.Member():
                things = [self._thing(node.owner)]
                return Phrase(f"plain/holds-for{so}", name=self._name(node.name), things=things)
            case syntax.Name():
                return Phrase(f"plain/holds{so}", name=self._name(node))
        raise _NoWords

    def _side(self, side: syntax.Node, whole: syntax.Logic, holds: bool) -> Text:
        clause, inner = self._clause(side, holds), side
        while isinstance(inner, syntax.NegationOf):
            inner = inner.operand
        is_mixed = isinstance(inner, syntax.Logic) and (
            inner is not side or inner.operator != whole.operator
        )
        return Phrase("plain/group", inner=clause) if is_mixed else clause

    def _is_own(self, name: syntax.Name) -> bool:
        return any((sort, name.text) in self._game.declarations for sort in ("define", "procedure"))

    def _name(self, name: syntax.Name) -> str:
        return self._naming.of(name.text)

    def _named(self, name: str) -> Text:
        for kind in (self._game.players, *self._game.kinds):
            if name in kind.index and kind.name != "Die":
                at = kind.index[name]
                is_field = kind is self._game.fields
                return self._naming.field(at) if is_field else self._naming.member(kind, at)
        if name in self._words:
            return self._naming.of(name)
        is_own = any(name == declared for _, declared in self._game.declarations)
        if not is_own and has_wording(key := f"plain/value-{name.replace('_', '-')}"):
            return Phrase(key)
        if ("kind", name) in self._game.declarations:
            return Phrase("plain/every", kind=self._naming.of(name))
        thing = Phrase("narration/the", name=self._naming.of(name))
        if (option := self._game.options.get(name)) and isinstance(option.type, Number):
            return Phrase("plain/option", thing=thing, value=option.text)
        return thing

    def _thing(self, node: syntax.Node) -> Text:
        thing = self._thing
        match node:
            case syntax.Integer():
                return str(node.value)
            case syntax.Minus(operand=syntax.Integer(value=value)):
                return str(-value)
            case syntax.Text():
                return node.text
            case syntax.Constant():
                return Phrase(f"plain/value-{node.text}")
            case syntax.Name():
                return self._named(node.text)
            case syntax.FieldNumber():
                return Phrase("plain/field", number=node.number.value)
            case syntax.Member():
                return Phrase("plain/of", owner=thing(node.owner), name=self._name(node.name))
            case syntax.Index() if any(node.span.text in kind.index for kind in self._game.kinds):
                return self._named(node.span.text)  # one of a player's pieces
            case syntax.Index():
                return Phrase("plain/at", things=thing(node.owner), place=thing(node.position))
            case syntax.SetOf() | syntax.ListOf():
                things = list(map(thing, node.items or ()))
                return Phrase("plain/several" if things else "plain/value-empty", things=things)
            case syntax.Range():
                return Phrase("plain/range", first=thing(node.first), last=thing(node.last))
            case syntax.Arithmetic():
                left, right = (self._operand(side) for side in (node.left, node.right))
                return Phrase(f"plain/{_OPERATIONS[node.operator]}", left=left, right=right)
            case syntax.Where(subject=syntax.Compare(left=syntax.Name() as name) as subject):
                facts = {"among": thing(subject.right), "condition": self._clause(node.condition)}
                return Phrase("plain/those", name=self._name(name), **facts)
            case syntax.Mapping():
                facts = {"among": self._among(node), "value": thing(node.value)}
                return Phrase("plain/for-each", name=self._name(node.variable), **facts)
            case syntax.Call():
                things, key = list(map(thing, node.arguments)), f"plain/function-{node.name.text}"
                if self._is_own(node.name):
                    return Phrase("plain/applied", name=self._name(node.name), things=things)
                if has_wording(key):
                    return Phrase(key, things=things)
        raise _NoWords

    def _operand(self, node: syntax.Node) -> Text:
        thing = self._thing(node)
        return Phrase("plain/group", inner=thing) if isinstance(node, syntax.Arithmetic) else thing

    def _among(self, node: syntax.Mapping | syntax.ForEach) -> Text:
        return self._limited(self._thing(node.among), node.condition)

    def _limited(self, things: Text, condition: syntax.Node | None) -> Text:
        if condition is None:
            return things
        return Phrase("plain/limited", things=things, condition=self._clause(condition))

    def _step(self, node: syntax.Node) -> Text:
        if isinstance(node, syntax.DecisionOtherwise):
            node = node.decision
        if isinstance(node, syntax.Decision):
            key = "plain/chooses-secretly" if node.secretly else "plain/chooses"
            parts = list(map(self._part, node.parts))
            return Phrase(key, player=self._thing(node.chooser), parts=parts)
        if isinstance(node, (*_HEADS, syntax.SharedAbility)):
            return self._head(node)
        return self._change(node) or self._flow(node)

    def _part(self, node: syntax.Node) -> Text:
        match node:
            case syntax.Part() | syntax.Several() | syntax.MoreOptions():
                among = self._limited(self._thing(node.options), node.condition)
                if isinstance(node, syntax.MoreOptions):
                    return Phrase("plain/part-more", among=among)
                name = self._name(node.variable)
                if isinstance(node, syntax.Part):
                    return Phrase("plain/part", name=name, among=among)
                return Phrase("plain/parts", many=self._thing(node.count), name=name, among=among)
            case syntax.WayOut():
                word = self._limited(self._name(node.word), node.condition)
                return Phrase("plain/part-more", among=word)
        raise _NoWords

    def _head(self, node: syntax.Node) -> Text:
        match node:
            case syntax.ForEach():
                name = self._name(node.variable)
                return Phrase("plain/lead-each", name=name, among=self._among(node))
            case syntax.Repeat() if node.count:
                return Phrase("plain/lead-times", many=self._thing(node.count))
            case syntax.WhileLoop():
                return Phrase("plain/lead-while", condition=self._clause(node.condition))
            case syntax.When():
                return Phrase("plain/lead-when", condition=self._clause(node.condition))
            case syntax.Later():
                return Phrase("plain/lead-later", name=self._name(node.phase))
            case syntax.OnMove():
                return Phrase(f"plain/lead-{node.moment}")
            case syntax.SharedAbility():
                each = Phrase("plain/each", name=self._name(node.variable))
                return self._limited(each, node.condition)
        return Phrase("plain/lead-repeat")

    def _do(self, verb: str, **parts: syntax.Node | syntax.Nodes) -> Phrase:
        facts = {
            name: list(map(self._thing, part)) if isinstance(part, tuple) else self._thing(part)
            for name, part in parts.items()
        }
        return Phrase(f"plain/do-{verb}", **facts)

    def _change(self, node: syntax.Node) -> Text | None:
        do = self._do
        match node:
            case syntax.Let():
                return do("let", place=node.name, value=node.value)
            case syntax.Assign():
                pairs = zip(node.places, node.values, strict=False)
                each = [do("set", place=place, value=value) for place, value in pairs]
                return Phrase("list/sentences", sentences=each)
            case syntax.Adjust():
                verb = "add" if node.operator == "+=" else "take"
                return do(verb, place=node.place, value=node.amount)
            case syntax.Add() | syntax.Take():
                verb = "add" if isinstance(node, syntax.Add) else "take"
                return do(verb, place=node.place, value=node.item)
            case syntax.Roll():
                return do("roll", things=node.dice)
            case syntax.SecretRoll():
                return do("roll-secretly", player=node.player, things=node.dice)
            case syntax.Shuffle():
                return do("shuffle", things=node.piles)
            case syntax.Deal() | syntax.Draw():
                verb = "deal" if isinstance(node, syntax.Deal) else "draw"
                many = node.count or syntax.Integer(node.span, 1)
                return do(verb, many=many, stock=node.stock, place=node.place)
            case syntax.Put(riders=None):
                return (
                    do(f"put-{node.end}", value=node.cards, place=node.target)
                    if (node.source is None)
                    else do(
                        f"put-from-{node.end}",
                        value=node.cards,
                        stock=node.source,
                        place=node.target,
                    )
                )
            case syntax.Reveal():
                return do("reveal", things=node.places)
            case syntax.Show():
                return do("show", things=node.places, player=node.viewers)
            case syntax.MoveTo(quietly=None):
                return do("move-to", piece=node.piece, place=node.target)
            case syntax.MoveAlong(
                route=None, leg=syntax.Steps() as leg, then_until=None, quietly=None
            ):
                return do("move", piece=node.piece, many=leg.count)
        return None

    def _flow(self, node: syntax.Node) -> Text:
        match node:
            case syntax.Must() | syntax.Prefer():
                verb = "must" if isinstance(node, syntax.Must) else "prefer"
                return Phrase(f"plain/do-{verb}", condition=self._clause(node.condition))
            case syntax.Perform(call=syntax.Name() as name):
                return Phrase("plain/do-perform", name=self._name(name))
            case syntax.Perform(call=syntax.Call() as call):
                things = list(map(self._thing, call.arguments))
                return Phrase("plain/do-perform-for", name=self._name(call.name), things=things)
            case syntax.Do():
                return self._do("card", card=node.card)
            case syntax.Win():
                return self._do("win", player=node.winners)
            case syntax.NoWinner():
                return Phrase(f"plain/do-end-in-{node.outcome}")
            case syntax.PlaysNext():
                return self._do("next", player=node.player)
            case syntax.MissesTurn():
                return self._do("miss", player=node.player)
            case syntax.DropsOut():
                return self._do("sit-out" if node.this_round else "drop-out", player=node.player)
            case syntax.Finishes():
                return self._do("finish", player=node.player)
            case syntax.ChangeDirection():
                return Phrase("plain/do-reverse")
            case syntax.End():
                scope = node.scope if node.scope in ("round", "turn", "loop") else "part"
                return Phrase(f"plain/do-end-{scope}")
            case syntax.GoTo():
                return Phrase("plain/do-go-to", name=self._name(node.phase))
        raise _NoWords
