"""`call` and `tell`. A line is judged by the names in its own file and in that file's bases, so
that no variant, option or later house rule can make it wrong."""

from collections.abc import Iterator, Sequence
from typing import Any

from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.survey import Survey, survey
from ruleplay.diagnostics.record import RuleplayError, error, unknown
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.attributes import Sight
from ruleplay.model.field_names import field_name
from ruleplay.model.types import TRUTH
from ruleplay.model.wording import (
    OWN_FACTS,
    PLACEHOLDER,
    PLAYER,
    SECRET,
    Calling,
    Condition,
    Telling,
    Told,
    Wording,
)
from ruleplay.syntax import tree as syntax


def wording_of(ctx: Checker) -> Wording:
    """A later file has the last word, and so has a variant. Members take their names as titles."""
    if not ctx.rules.wording:
        return Wording()
    files = {layer.source: _Names(ctx, layer.source) for layer in ctx.rules.stack}
    names: dict[str, Calling] = {}
    blocks: dict[tuple[Source, bool], list[Telling]] = {}
    said: dict[object, Span] = {}
    for node in ctx.rules.wording:
        block, known = (node.span.source, node.span.column > 1), files[node.span.source]
        with ctx.findings.gathering():
            if isinstance(node, syntax.Calling):
                key: object = (name := known.called(node))
                *one, many = (text.text.strip() for text in node.words if text)
                names[name] = Calling(many, one[0] if one else None, node.span)
            else:
                line = known.telling(node)
                key = line.name, line.conditions, frozenset(PLACEHOLDER.findall(line.text))
                blocks.setdefault(block, []).append(line)
            if (first := said.setdefault((block, key), node.span)) != node.span:
                problem = error("duplicate.words", node.name.span, name=node.name.span.text)
                raise problem.also(first, Phrase("label/first-one"))
    for kind in (one for one in ctx.kinds if one not in (TRUTH, ctx.players)):
        kind.titles.update({m: names[str(m)].text for m in kind.members if str(m) in names})
    return Wording(names, tuple(line for lines in reversed(blocks.values()) for line in lines))


class _Names:
    """Those that the lines of one file may use."""

    def __init__(self, ctx: Checker, source: Source) -> None:
        self._ctx, stack = ctx, ctx.rules.stack
        own = next(layer for layer in stack if layer.source is source)
        self._is_last = own is stack[-1]
        sources = (*own.ancestors, source)
        self._files = [survey(layer.tree) for layer in stack if layer.source in sources]
        shown = (place for line in self._all(syntax.Reveal, syntax.Show) for place in line.places)
        attributes = self._all(syntax.Attribute)
        held = {node.name.text for node in attributes}
        self._things = {
            Told.DECISION: {node.name.text for node in self._all(syntax.Decision)},
            Told.EVENT: {node.name.text for node in self._all(syntax.Event)},
            Told.REVEALED: {one.text for one in shown if isinstance(one, syntax.Name)} - held,
            Told.ATTRIBUTE: held | set(ctx.brought),
            Told.DIE: {name.text for node in self._all(syntax.Dice) for name in node.names},
            Told.ABILITY: {node.name.text for node in self._all(syntax.Ability)},
        }
        self._facts = {
            PLAYER,
            *(part.variable.text for part in self._all(syntax.Part, syntax.Several)),
            *(node.name.text for node in attributes if _is_open(node)),
            *self._things[Told.REVEALED],
            *self._things[Told.DIE],
        }

    def _all(self, *sorts: type[syntax.Node]) -> list[Any]:
        return [node for file in self._files for node in file.all(*sorts)]

    def _check_exists(self, name: str, span: Span, besides: Sequence[str] = ()) -> None:
        """A base's card may have been taken out of its table."""
        ctx = self._ctx
        kinds = [kind for kind in ctx.kinds if kind is not ctx.players]
        known = {*besides, *self._facts, *(kind.name for kind in kinds)}
        known.update(*self._things.values(), *(map(str, kind.members) for kind in kinds))
        if name in known or not self._is_last:
            return
        lines = tuple(self._all(syntax.Calling, syntax.Tell))
        own = set(Survey(lines).all(syntax.Name))
        known.update(one.text for one in self._all(syntax.Name) if one not in own)
        if name not in known:
            raise unknown("thing-with-words", name, span, sorted(known))

    def called(self, node: syntax.Calling) -> str:
        """The name that a line gives words to."""
        name = str(field_name(node.name))
        self._check_exists(name, node.name.span)
        for text in filter(None, node.words):
            if not text.text.strip():
                raise error("bad-words.empty", text.span)
        return name

    def telling(self, node: syntax.Tell) -> Telling:
        """The line, for the first thing of its name that has all its facts."""
        name, problems = node.name.text, list[RuleplayError]()
        for sort in (sort for sort in Told if name in self._things[sort]):
            facts = sorted({*self._facts, *OWN_FACTS.get(sort, ())})
            try:
                conditions = tuple(self._conditions(node, facts))
                _check_placeholders(node.text, facts)
            except RuleplayError as problem:
                problems.append(problem)
            else:
                return Telling(sort, name, conditions, node.text.text.strip(), node.span)
        known = sorted(set[str]().union(*self._things.values()))
        raise problems[0] if problems else unknown("thing-to-tell", name, node.name.span, known)

    def _conditions(self, node: syntax.Tell, facts: list[str]) -> Iterator[Condition]:
        for clause in node.clauses or ():
            left, value = clause.left.text, clause.right
            if left not in facts:
                raise _no_fact(left, clause.left.span, facts)
            if isinstance(value, syntax.Name):
                self._check_exists(value.text, value.span, [*facts, SECRET])
            if isinstance(value, syntax.Name | syntax.Constant):
                if clause.operator not in ("is", "is not") and value.text not in facts:
                    raise error("bad-words.order", clause.span)
                yield Condition(left, clause.operator, value.text)
            else:
                yield Condition(left, clause.operator, int("".join(value.span.text.split())))


def _is_open(node: syntax.Attribute) -> bool:
    """Whether it has one value, which everybody knows."""
    hidden = node.secret or any(one.text == Sight.NOBODY for one in node.phrases or ())
    return node.owner.article == "the" and not (hidden or isinstance(node.type, syntax.PileType))


def _check_placeholders(text: syntax.Text, facts: list[str]) -> None:
    if {"{", "}"} & set(PLACEHOLDER.sub("", text.text)):
        raise error("bad-words.brace", text.span)
    for found in PLACEHOLDER.finditer(text.span.text):
        if found[1] not in facts:
            start = text.span.column
            span = text.span._replace(column=start + found.start(), end_column=start + found.end())
            raise _no_fact(found[1], span, facts)


def _no_fact(name: str, span: Span, facts: list[str]) -> RuleplayError:
    return error("bad-words.fact", span, name=name, hint=suggestion(name, facts) or "", facts=facts)
