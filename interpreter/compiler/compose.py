"""Applies a variant and house rules to a base, which leaves one set of declarations."""

from itertools import chain, count
from typing import TypeVar

from ruleplay.compiler.keys import Key, called, keyed, target_of
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import Diagnostic, Findings, error, unknown, warning, within_limit
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.suggestions import help_for, named, sort_named, suggestion
from ruleplay.diagnostics.words import Phrase
from ruleplay.sources.layers import Stack
from ruleplay.syntax import tree as syntax

_N = TypeVar("_N", bound=syntax.Node)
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


def _count(nodes: syntax.Nodes) -> None:
    for node in nodes[limits.DECLARATIONS :]:
        within_limit(len(nodes), limits.DECLARATIONS, Phrase("size/declarations"), node.span)


def variants_of(stack: Stack) -> dict[str, syntax.Variant]:
    """The variants that can be played with these files. The first is the default."""
    found: dict[str, syntax.Variant] = {}
    narrowed: syntax.Name | None = None
    for layer in stack:
        _count(layer.tree.declarations)
        only = layer.extends.variant if layer.extends else None
        if only:
            if only.text not in found:
                problem = unknown("variant", only.text, only.span, found)
                raise problem.also(
                    narrowed.span if narrowed else None, Phrase("label/this-asks-for-another")
                )
            found, narrowed = {only.text: found[only.text]}, only
        for node in layer.tree.declarations:
            if isinstance(node, syntax.Variant):
                first = found.setdefault(node.name.text, node)
                within_limit(len(found), limits.VARIANTS, Phrase("size/variants"), node.span)
                _count(node.changes)
                if first is not node:
                    problem = error(
                        "duplicate", node.name.span, what=named("variant", node.name.text)
                    )
                    raise problem.also(first.name.span, Phrase("label/first-one"))
    return found


def variants_to_try(stack: Stack, chosen: str | None) -> list[str | None]:
    """The chosen variant, or else each in turn. A game without variants has the one, None."""
    variants: list[str | None] = [] if chosen else [*variants_of(stack)]
    return variants or [chosen]


class Rules:
    """The declarations in force."""

    def __init__(self, stack: Stack, variant: str | None) -> None:
        self.stack = stack
        self.variant = variant
        self.declarations: dict[Key, syntax.Node] = {}
        self.strategies: dict[str, syntax.Strategy] = {}
        self.helpers: dict[str, syntax.Definition] = {}
        """The definitions that only strategies use. Like those, they are no part of the rules."""
        self.wording: list[syntax.Calling | syntax.Tell] = []
        """Nor are these."""
        self.settings: dict[str, syntax.SetOption] = {}
        self.board_choice: syntax.Name | None = None
        self.board_changes: dict[str, list[syntax.ChangeBoard]] = {}
        self.kind_changes: dict[str, list[syntax.Node]] = {}
        self.removed: dict[Key, Span] = {}
        self.changed: dict[Key, Span] = {}
        """Where a variant or a house rule last replaced, removed or set each thing."""
        self.warnings: list[Diagnostic] = []
        self._added_to: dict[Key, list[Span]] = {}
        self._additions: dict[Key, dict[Key, syntax.Addition]] = {}
        """For each block, those that add to it, by their own keys."""

    def all(self, *sorts: type[_N]) -> list[_N]:
        """The declarations of some classes, in order."""
        return [node for node in self.declarations.values() if isinstance(node, sorts)]

    def added_to(self, key: Key) -> list[syntax.Addition]:
        """What is added to a block, a statement or a value, in the order of the files."""
        return list(self._additions.get(key, {}).values())

    @property
    def turn(self) -> syntax.Nodes:
        """The statements and phases of a turn."""
        return next((turn.body for turn in self.all(syntax.Turn)), ())

    @property
    def score(self) -> syntax.Score | None:
        """The `score` line."""
        return next(iter(self.all(syntax.Score)), None)

    @property
    def board(self) -> syntax.Board | None:
        """The board in use: the chosen one, or else the first."""
        boards = {board.name.text: board for board in self.all(syntax.Board)}
        choice = self.board_choice
        if choice and choice.text not in boards:
            raise unknown("board", choice.text, choice.span, boards)
        return boards[choice.text] if choice else next(iter(boards.values()), None)

    def refuse_rivals(self, earlier: Span | None, later: Span, what: Phrase) -> None:
        """Two house rules that know nothing of each other may not both decide one thing."""
        if earlier and earlier.source not in (*self._bases_of(later), later.source):
            problem = error("conflict", later, what=what, other=earlier.source.name)
            raise problem.also(earlier, Phrase("label/it-is-changed-here-too"))

    def _bases_of(self, span: Span) -> tuple[Source, ...]:
        return next(layer.ancestors for layer in self.stack if layer.source is span.source)

    def apply(self, node: syntax.Node) -> None:
        """Takes in one declaration or change."""
        if isinstance(node, syntax.Replace):
            for key, new in keyed(node.declaration):
                self._warn_of_losses(self.declarations.get(key), new)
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
            self.board_changes.setdefault(node.name.text, []).append(node)
            self._added_to.setdefault(("board", node.name.text), []).append(node.name.span)
        elif isinstance(node, syntax.ChangeKind):
            self._change_kind(node)
        elif isinstance(node, syntax.UseBoard):
            self._claim(("choice-of-board", ""), node.span)
            self.board_choice = node.name
        elif isinstance(node, syntax.SetOption):
            self._set(node)
        elif isinstance(node, syntax.Calling | syntax.Tell):
            self.wording.append(node)
        else:
            for key, new in keyed(node):
                first = self.declarations.setdefault(key, new)
                if first is not new:
                    raise self._duplicate(key, syntax.head_of(new), syntax.head_of(first))
                self.removed.pop(key, None)

    def _duplicate(self, key: Key, second: Span, first: Span) -> Exception:
        inherited = "duplicate.inherited" if key[1] else "duplicate.only-one"
        wording = "duplicate" if first.source is second.source else inherited
        return error(wording, second, what=called(key)).also(first, Phrase("label/first-one"))

    def _phases(self) -> dict[str, syntax.Phase]:
        return {node.name.text: node for node in self.turn if isinstance(node, syntax.Phase)}

    def _existing(self, key: Key, span: Span) -> syntax.Node:
        sort, name = key
        known: dict[str, syntax.Node] = {
            k[1]: n for k, n in self.declarations.items() if k[0] == sort
        }
        if sort == "phase":
            known = dict(self._phases())
        elif sort == "decision":
            lines = syntax.walk(tuple(self.declarations.values()))
            known = {one.name.text: one for one in lines if isinstance(one, syntax.Decision)}
        if name in known:
            return known[name]
        what = called(key)
        self.refuse_rivals(self.removed.get(key), span, what)
        hint = help_for(sort, name, filter(None, known))
        base = self.stack[0]
        near = self.removed.get(key)
        if near:
            raise error("nothing-to-change", span, what=what, hint=hint).also(
                near, Phrase("label/removed-here")
            )
        whole = self.declarations.get(("turn", "")) if sort == "phase" else base.heading
        if self.variant and len(variants_of(self.stack)) > 1:
            narrow = Phrase("hint/one-variant", names=list(variants_of(self.stack)))
            hint = Phrase("list/sentences", sentences=(hint, narrow))
            what = Phrase("thing/in-variant", thing=what, variant=self.variant)
        problem = error("nothing-to-change", span, what=what, hint=hint)
        raise problem.also(whole.span if whole else None, Phrase("label/this-has-none"))

    def _claim(self, key: Key, span: Span) -> None:
        for earlier in (self.changed.get(key), *self._added_to.pop(key, ())):
            self.refuse_rivals(earlier, span, called(key))
        self.changed[key] = span

    def _change(self, key: Key, span: Span, new: syntax.Node | None) -> None:
        old = self._existing(key, span)
        self._claim(key, span)
        if key[0] == "phase":
            self.refuse_rivals(self.changed.get(("turn", "")), span, named("phase", key[1]))
        if new is None:
            self.removed[key] = span
        # A file knows what its bases have added to a block, so that goes with the block.
        for own, addition in list(self._additions.get(key, {}).items()):
            if addition.span.source in self._bases_of(span):
                del self._additions[key][own], self.declarations[own]
            elif new is None:
                self.refuse_rivals(syntax.head_of(addition), span, called(key))
        if key[0] == "phase":
            body = (new if node is old else node for node in self.turn)
            self._set_turn(tuple(node for node in body if node), span)
        elif new is None:
            del self.declarations[key]
        else:
            self.declarations[key] = new
        if key[0] == "board":
            self.board_changes.pop(key[1], None)
        elif key[0] == "kind":
            for change in self.kind_changes.pop(key[1], ()):
                for name in change.names if isinstance(change, syntax.RemoveRows) else ():
                    self.removed.pop(("card", name.text), None)
        elif key[0] == "option":
            self.settings.pop(key[1], None)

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
            self.warnings.append(found.also(old.name.span, Phrase("label/it-was-declared-so")))

    def _change_kind(self, node: syntax.ChangeKind) -> None:
        """Which cards there are is known only once the table is read."""
        key = ("kind", node.name.text)
        kind = self._existing(key, node.name.span)
        members = getattr(kind, "members", ())
        if isinstance(kind, syntax.ProductKind) or any(type(m) is not syntax.Name for m in members):
            raise error("bad-table.no-table", node.name.span, name=node.name.text)
        self._added_to.setdefault(key, []).append(node.name.span)
        self.kind_changes.setdefault(node.name.text, []).extend(node.body)
        for change in node.body:
            if isinstance(change, syntax.SetCell):
                self._claim_cell(f"{change.row.text}.{change.column.text}", change.span)
            elif isinstance(change, syntax.AddRow):
                self._claim(("card", change.name.text), change.name.span)
                self.removed.pop(("card", change.name.text), None)
            elif isinstance(change, syntax.RemoveRows):
                for name in change.names:
                    self._claim(("card", name.text), name.span)
                    self.removed["card", name.text] = name.span

    def _claim_cell(self, name: str, span: Span) -> None:
        card = ("card", name.partition(".")[0])
        self.refuse_rivals(self.removed.get(card), span, called(card))
        self._added_to.setdefault(card, []).append(span)
        self._claim(("cell", name), span)
        self.settings.pop(name, None)

    def _set_turn(self, body: syntax.Nodes, changed_at: Span) -> None:
        key = ("turn", "")
        self.declarations[key] = syntax.Turn(self.declarations[key].span, body)
        self._added_to.setdefault(key, []).append(changed_at)

    def _add_phase(self, node: syntax.AddPhase) -> None:
        neighbour = self._existing(("phase", node.neighbour.text), node.neighbour.span)
        if same := self._phases().get(node.name.text):
            raise self._duplicate(("phase", node.name.text), node.name.span, same.name.span)
        self.refuse_rivals(self.changed.get(("turn", "")), node.name.span, sort_named("turn"))
        within_limit(len(self._phases()) + 1, limits.PHASES, Phrase("size/phases"), node.span)
        place = self.turn.index(neighbour) + (node.side == "after")
        phase = syntax.Phase(node.span, node.name, node.body)
        self._set_turn((*self.turn[:place], phase, *self.turn[place:]), node.name.span)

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
        ((side, name), _), taken = next(keyed(node)), self.declarations
        names = chain([name], (f"{name} ({number})" for number in count(2)))
        own = next((side, one) for one in names if (side, one) not in taken)
        self.declarations[own] = self._additions.setdefault(target_of(node), {})[own] = node

    def find_target(self, node: syntax.Addition) -> None:
        """Once all files are in, since declarations may stand in any order."""
        key, span = target_of(node), syntax.head_of(node)
        if node.target and node.card and key not in self.declarations:
            # A card without a block of its own does nothing, and lines can be added to that.
            self._existing(("ability", node.target.text), span)
            self.declarations[key] = syntax.OwnAbility(node.card.span, node.target, node.card, ())
        elif key[0] in _ENDINGS:
            lines = syntax.walk(tuple(self.declarations.values()))
            ends = (one for one in lines if isinstance(one, syntax.Win | syntax.NoWinner))
            if not any(getattr(one, "outcome", "win") == key[0] for one in ends):
                raise error("nothing-to-change.ending", span, sort=key[0])
        elif isinstance(found := self._existing(key, span), syntax.Event) and not any(
            isinstance(line, syntax.OnMove | syntax.When) for line in found.body
        ):
            raise error("nothing-to-change.idle-event", span, name=key[1])

    def set_strategies_apart(self) -> None:
        """Once all files are in."""
        for node in self.all(syntax.Strategy):
            self.strategies[node.name.text] = node
            del self.declarations["strategy", node.name.text]
        defined = {node.name.text: node for node in self.all(syntax.Definition)}

        def reached(*roots: syntax.Node) -> set[str]:
            found, waiting = set[str](), list(roots)
            while waiting:
                words = {n.text for n in syntax.walk(waiting.pop()) if isinstance(n, syntax.Name)}
                waiting += [defined[word] for word in words & defined.keys() - found]
                found |= words & defined.keys()
            return found

        if wanted := reached(*self.strategies.values()):
            tops = (node for layer in self.stack for node in layer.tree.declarations)
            examples = [node for node in tops if isinstance(node, syntax.Example)]
            own = {defined[name] for name in wanted}
            rest = [node for node in self.declarations.values() if node not in own]
            for name in wanted - reached(*rest, *examples):
                self.helpers[name] = defined[name]
                del self.declarations["define", name]

    def _set(self, node: syntax.SetOption) -> None:
        name = node.name.text
        if "." not in name:
            self._existing(("option", name), node.name.span)
        earlier = self.settings.get(name)
        if not earlier or [v.span.text for v in earlier.values] != [
            v.span.text for v in node.values
        ]:
            if "." in name:
                self._claim_cell(name, node.span)
            else:
                self._claim(("option", name), node.span)
        self.settings[name] = node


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
    findings = Findings()
    whole_file_only = (syntax.Game, syntax.Language, syntax.Extends, syntax.Variant, syntax.Example)
    for layer in stack:
        changes = chosen.changes if chosen and chosen.span.source is layer.source else ()
        for node in (*layer.tree.declarations, *changes):
            with findings.gathering():
                if not isinstance(node, whole_file_only):
                    rules.apply(node)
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
            rules.find_target(addition)
    findings.raise_errors()
    rules.set_strategies_apart()
    return rules


def player_counts(rules: Rules) -> range:
    """How many may play."""
    (declared,) = rules.all(syntax.Players)
    fewest, most = declared.fewest.value, (declared.most or declared.fewest).value
    within_limit(most, limits.PLAYERS, Phrase("size/players"), declared.span)
    if not 1 <= fewest <= most:
        raise error("empty.players", declared.span)
    return range(fewest, most + 1)
