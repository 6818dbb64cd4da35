"""Applies a variant and house rules to a base, which leaves one set of declarations."""

from itertools import chain, count

from ruleplay.compiler.keys import Key, called, keyed, target_of
from ruleplay.compiler.rules import Rules
from ruleplay.compiler.variants import variants_of
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import Findings, error, unknown, warning, within_limit
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import help_for, named, sort_named, suggestion
from ruleplay.diagnostics.words import Phrase
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax

_REMOVABLE = (
    "measure",
    "shape",
    "strategy",
    *("allow", "always", "board", "define", "die", "event", "kind", "option"),
    *("phase", "procedure", "require", "rule", "setup", "ability", "ending", "team"),
)
_ENDINGS = ("win", "draw", "loss")
_EXTENSIBLE = ("phase", "procedure", "event", "ability", "decision", "setup", "ending")
_NAMELESS = ("turn", *_ENDINGS)


class Composer:
    """Takes in the declarations and changes of the files, in their order."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self._declarations = rules, rules.declarations
        self._added_to: dict[Key, list[Span]] = {}

    def apply(self, node: syntax.Node) -> None:
        """Takes in one declaration or change."""
        if isinstance(node, syntax.Replace):
            for key, new in keyed(node.declaration):
                self._warn_of_losses(self._declarations.get(key), new)
                self._change(key, syntax.head_of(new), new)
        elif isinstance(node, syntax.ChangeType):
            self._change_type(node)
        elif isinstance(node, syntax.Remove):
            if node.sort.text not in _REMOVABLE:
                raise unknown("sort-of-declaration", node.sort.text, node.sort.span, _REMOVABLE)
            self._change((node.sort.text, node.name.text), node.name.span, None)
        elif isinstance(node, syntax.AddPhase):
            self._add_phase(node)
        elif isinstance(node, syntax.Addition):
            self._add_lines(node)
        elif isinstance(node, syntax.ChangeBoard):
            self._existing(("board", node.name.text), node.name.span)
            self.rules.board_changes.setdefault(node.name.text, []).append(node)
            self._added_to.setdefault(("board", node.name.text), []).append(node.name.span)
        elif isinstance(node, syntax.ChangeKind):
            self._change_kind(node)
        elif isinstance(node, syntax.UseBoard):
            self._claim(("choice-of-board", ""), node.span)
            self.rules.board_choice = node.name
        elif isinstance(node, syntax.SetOption):
            self._set(node)
        elif isinstance(node, syntax.Calling | syntax.Tell):
            self.rules.wording.append(node)
        else:
            for key, new in keyed(node):
                first = self._declarations.setdefault(key, new)
                if first is not new:
                    raise self._duplicate(key, syntax.head_of(new), syntax.head_of(first))
                self.rules.removed.pop(key, None)

    def _duplicate(self, key: Key, second: Span, first: Span) -> Exception:
        inherited = "duplicate.inherited" if key[1] else "duplicate.only-one"
        wording = "duplicate" if first.source is second.source else inherited
        return error(wording, second, what=called(key)).also(first, Phrase("label/first-one"))

    def _phases(self) -> dict[str, syntax.Phase]:
        return {node.name.text: node for node in self.rules.turn if isinstance(node, syntax.Phase)}

    def _existing(self, key: Key, span: Span) -> syntax.Node:
        sort, name = key
        known: dict[str, syntax.Node] = {
            k[1]: n for k, n in self._declarations.items() if k[0] == sort
        }
        if sort == "phase":
            known = dict(self._phases())
        elif sort == "decision":
            lines = syntax.walk(tuple(self._declarations.values()))
            known = {one.name.text: one for one in lines if isinstance(one, syntax.Decision)}
        if name in known:
            return known[name]
        what = called(key)
        self.rules.refuse_rivals(self.rules.removed.get(key), span, what)
        hint = help_for(sort, name, filter(None, known))
        base = self.rules.stack[0]
        near = self.rules.removed.get(key)
        if near:
            raise error("nothing-to-change", span, what=what, hint=hint).also(
                near, Phrase("label/removed-here")
            )
        whole = self._declarations.get(("turn", "")) if sort == "phase" else base.heading
        if self.rules.variant and len(variants_of(self.rules.stack)) > 1:
            narrow = Phrase("hint/one-variant", names=list(variants_of(self.rules.stack)))
            hint = Phrase("list/sentences", sentences=(hint, narrow))
            what = Phrase("thing/in-variant", thing=what, variant=self.rules.variant)
        problem = error("nothing-to-change", span, what=what, hint=hint)
        raise problem.also(whole.span if whole else None, Phrase("label/this-has-none"))

    def _claim(self, key: Key, span: Span) -> None:
        for earlier in (self.rules.changed.get(key), *self._added_to.pop(key, ())):
            self.rules.refuse_rivals(earlier, span, called(key))
        self.rules.changed[key] = span

    def _change(self, key: Key, span: Span, new: syntax.Node | None) -> None:
        old = self._existing(key, span)
        self._claim(key, span)
        if key[0] == "phase":
            self.rules.refuse_rivals(
                self.rules.changed.get(("turn", "")), span, named("phase", key[1])
            )
        if new is None:
            self.rules.removed[key] = span
        # A file knows what its bases have added to a block, so that goes with the block.
        for own, addition in list(self.rules.additions.get(key, {}).items()):
            if addition.span.source in self.rules.bases_of(span):
                del self.rules.additions[key][own], self._declarations[own]
            elif new is None:
                self.rules.refuse_rivals(syntax.head_of(addition), span, called(key))
        if key[0] == "phase":
            body = (new if node is old else node for node in self.rules.turn)
            self._set_turn(tuple(node for node in body if node), span)
        elif new is None:
            del self._declarations[key]
        else:
            self._declarations[key] = new
        if key[0] == "board":
            self.rules.board_changes.pop(key[1], None)
        elif key[0] == "kind":
            for change in self.rules.kind_changes.pop(key[1], ()):
                for name in change.names if isinstance(change, syntax.RemoveRows) else ():
                    self.rules.removed.pop(("card", name.text), None)
        elif key[0] == "option":
            self.rules.settings.pop(key[1], None)

    def _change_type(self, node: syntax.ChangeType) -> None:
        key, span = ("attribute", f"{node.owner.name.text}.{node.name.text}"), node.name.span
        old = self._existing(key, span)
        if not isinstance(old, syntax.Attribute):
            raise error("nothing-to-change", span, what=called(key), hint="")
        changed = old.but(span=node.span, name=node.name, type=node.type, doc=node.doc or old.doc)
        self._change(key, span, changed)

    def _warn_of_losses(self, old: syntax.Node | None, new: syntax.Node) -> None:
        """Whoever gives an attribute another type seldom means to take anything else from it."""
        if not (isinstance(old, syntax.Attribute) and isinstance(new, syntax.Attribute)):
            return
        lost = [one.text for one in old.phrases or () if not new.phrases]
        lost += ["secret"] if old.secret and not (new.secret or new.phrases) else []
        lost += [f"= {old.start.span.text}"] if old.start and not new.start else []
        if lost and old.type.span.text.split() != new.type.span.text.split():
            head = f"{new.owner.span.text} has {new.name.text}"
            quoted = [f'"{one}"' for one in lost]
            facts = {"name": new.name.text, "head": head, "type": new.type.span.text}
            found = warning("incomplete.replaced", new.name.span, lost=quoted, **facts)
            self.rules.warnings.append(
                found.also(old.name.span, Phrase("label/it-was-declared-so"))
            )

    def _change_kind(self, node: syntax.ChangeKind) -> None:
        """Which cards there are is known only once the table is read."""
        key = ("kind", node.name.text)
        kind = self._existing(key, node.name.span)
        members = getattr(kind, "members", ())
        if isinstance(kind, syntax.ProductKind) or any(type(m) is not syntax.Name for m in members):
            raise error("bad-table.no-table", node.name.span, name=node.name.text)
        self._added_to.setdefault(key, []).append(node.name.span)
        self.rules.kind_changes.setdefault(node.name.text, []).extend(node.body)
        for change in node.body:
            if isinstance(change, syntax.SetCell):
                self._claim_cell(f"{change.row.text}.{change.column.text}", change.span)
            elif isinstance(change, syntax.AddRow):
                self._claim(("card", change.name.text), change.name.span)
                self.rules.removed.pop(("card", change.name.text), None)
            elif isinstance(change, syntax.RemoveRows):
                for name in change.names:
                    self._claim(("card", name.text), name.span)
                    self.rules.removed["card", name.text] = name.span

    def _claim_cell(self, name: str, span: Span) -> None:
        card = ("card", name.partition(".")[0])
        self.rules.refuse_rivals(self.rules.removed.get(card), span, called(card))
        self._added_to.setdefault(card, []).append(span)
        self._claim(("cell", name), span)
        self.rules.settings.pop(name, None)

    def _set_turn(self, body: syntax.Nodes, changed_at: Span) -> None:
        key = ("turn", "")
        self._declarations[key] = syntax.Turn(self._declarations[key].span, body)
        self._added_to.setdefault(key, []).append(changed_at)

    def _add_phase(self, node: syntax.AddPhase) -> None:
        neighbour = self._existing(("phase", node.neighbour.text), node.neighbour.span)
        if same := self._phases().get(node.name.text):
            raise self._duplicate(("phase", node.name.text), node.name.span, same.name.span)
        self.rules.refuse_rivals(
            self.rules.changed.get(("turn", "")), node.name.span, sort_named("turn")
        )
        within_limit(len(self._phases()) + 1, limits.PHASES, Phrase("size/phases"), node.span)
        place = self.rules.turn.index(neighbour) + (node.side == "after")
        phase = syntax.Phase(node.span, node.name, node.body)
        self._set_turn((*self.rules.turn[:place], phase, *self.rules.turn[place:]), node.name.span)

    def _add_lines(self, node: syntax.Addition) -> None:
        sort, span = node.sort.text, node.sort.span
        if node.side != "change":
            if sort not in (*_EXTENSIBLE, *_NAMELESS):
                known = (*_EXTENSIBLE, *_NAMELESS)
                hint = Phrase("hint/change-value") if sort in ("define", "score") else ""
                hint = hint or suggestion(sort, known) or ""
                raise error("unknown-name.block", span, name=sort, hint=hint, sorts=known)
            if bool(node.target) == (sort in _NAMELESS):
                key = "syntax.nameless-block" if node.target else "incomplete.block"
                raise error(key, syntax.head_of(node), side=node.side, sort=sort)
            if sort in _ENDINGS and node.side == "after":
                raise error("misplaced.after-ending", span, sort=sort)
        ((side, name), _), taken = next(keyed(node)), self._declarations
        names = chain([name], (f"{name} ({number})" for number in count(2)))
        own = next((side, one) for one in names if (side, one) not in taken)
        self._declarations[own] = self.rules.additions.setdefault(target_of(node), {})[own] = node

    def find_target(self, node: syntax.Addition) -> None:
        """Once all files are in, since declarations may stand in any order."""
        key, span = target_of(node), syntax.head_of(node)
        if node.target and node.card and key not in self._declarations:
            # A card without a block of its own does nothing, and lines can be added to that.
            self._existing(("ability", node.target.text), span)
            self._declarations[key] = syntax.OwnAbility(node.card.span, node.target, node.card, ())
        elif key[0] in _ENDINGS:
            lines = syntax.walk(tuple(self._declarations.values()))
            ends = (one for one in lines if isinstance(one, syntax.Win | syntax.NoWinner))
            if not any(getattr(one, "outcome", "win") == key[0] for one in ends):
                raise error("nothing-to-change.ending", span, sort=key[0])
        elif isinstance(found := self._existing(key, span), syntax.Event) and not any(
            isinstance(line, syntax.OnMove | syntax.When) for line in found.body
        ):
            raise error("nothing-to-change.idle-event", span, name=key[1])

    def set_strategies_apart(self) -> None:
        """Once all files are in."""
        for node in self.rules.all(syntax.Strategy):
            self.rules.strategies[node.name.text] = node
            del self._declarations["strategy", node.name.text]
        defined = {node.name.text: node for node in self.rules.all(syntax.Definition)}

        def reached(*roots: syntax.Node) -> set[str]:
            found, waiting = set[str](), list(roots)
            while waiting:
                words = {n.text for n in syntax.walk(waiting.pop()) if isinstance(n, syntax.Name)}
                waiting += [defined[word] for word in words & defined.keys() - found]
                found |= words & defined.keys()
            return found

        if wanted := reached(*self.rules.strategies.values()):
            tops = (node for layer in self.rules.stack for node in layer.tree.declarations)
            examples = [node for node in tops if isinstance(node, syntax.Example)]
            own = {defined[name] for name in wanted}
            rest = [node for node in self._declarations.values() if node not in own]
            for name in wanted - reached(*rest, *examples):
                self.rules.helpers[name] = defined[name]
                del self._declarations["define", name]

    def _set(self, node: syntax.SetOption) -> None:
        name = node.name.text
        if "." not in name:
            self._existing(("option", name), node.name.span)
        earlier = self.rules.settings.get(name)
        if not earlier or [v.span.text for v in earlier.values] != [
            v.span.text for v in node.values
        ]:
            if "." in name:
                self._claim_cell(name, node.span)
            else:
                self._claim(("option", name), node.span)
        self.rules.settings[name] = node


def compose(stack: Stack, variant: str | None = None, asked_at: Span | None = None) -> Rules:
    """The rules of one variant, by default the first."""
    variants = variants_of(stack)
    if variant is not None and variant not in variants:
        for place, layer in enumerate(stack):
            only = layer.extends.variant if layer.extends else None
            if only and variant in variants_of(stack[:place]):
                key, file = "bad-house-rule.other-variant", layer.source.name
                problem = error(key, asked_at, file=file, only=only.text, variant=variant)
                raise problem.also(only.span, Phrase("label/it-says-so-here"))
        raise unknown("variant", variant, asked_at, variants)
    chosen = variants[variant] if variant else next(iter(variants.values()), None)
    rules = Rules(stack, chosen.name.text if chosen else None)
    composer, findings = Composer(rules), Findings()
    whole_file_only = (syntax.Game, syntax.Language, syntax.Extends, syntax.Variant, syntax.Example)
    for layer in stack:
        changes = chosen.changes if chosen and chosen.span.source is layer.source else ()
        for node in (*layer.tree.declarations, *changes):
            with findings.gathering():
                if not isinstance(node, whole_file_only):
                    composer.apply(node)
                elif node in changes:
                    raise error("misplaced.in-variant", node.span)
                elif isinstance(node, syntax.Game) and node is not layer.heading:
                    raise error("duplicate", node.span, what=Phrase("thing/game-line"))
    findings.raise_errors()
    base = stack[0]
    for what, present in (
        ("game", base.heading),
        ("players", rules.all(syntax.Players)),
        ("turn", rules.all(syntax.Turn)),
    ):
        if not present:
            raise error(f"incomplete.{what}", base.source.line_span())
    for addition in rules.all(syntax.Addition):
        with findings.gathering():
            composer.find_target(addition)
    findings.raise_errors()
    composer.set_strategies_apart()
    return rules
