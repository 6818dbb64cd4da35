"""Which rules a player's refusal must not cite, and which looks stay unnoticed, since that would
give a secret away.

An option is put down to the first rule that refuses it. Once one has looked at a secret, which of
the rest that is can depend on the secret, even where the options do not.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from ruleplay.diagnostics.spans import Span
from ruleplay.model import card_nodes as cards
from ruleplay.model import tree
from ruleplay.model.attributes import Sight
from ruleplay.model.compiled import Compiled

_WITH_BODY = (tree.Use, tree.Perform, tree.Later, cards.Do)


@lru_cache(maxsize=256)
def withheld(game: Compiled, head: Span) -> frozenset[Span]:
    """The `must`s and `prefer`s of a decision. Its own place stands for all of its plan."""
    nodes = [*game.tree.nodes()]
    plans = [node for node in nodes if isinstance(node, tree.Plan)]
    found: set[Span] = set()
    for decision in (one for one in nodes if isinstance(one, tree.Decision) and one.head == head):
        unseen = _Chooser(game, nodes, decision.chooser.value).cannot_see
        lines = tuple(line for rule in decision.rules for line in rule.body)
        own_plans = [plan for plan in plans if decision in _reached(plan.body)]
        # Offers come first, then each `must`, then each `prefer`, and last the plan.
        hidden_offer = unseen(decision.parts)
        first = 0 if hidden_offer else next((i for i, x in enumerate(lines) if unseen(x)), None)
        late: set[Span] = set()
        if first is not None:
            late = {n.span for n in tree.walk(lines[first:]) if isinstance(n, tree.Must)}
            late |= {n.span for n in tree.walk(lines) if isinstance(n, tree.Prefer)}
        if own_plans and (first is not None or any(unseen(plan.body) for plan in own_plans)):
            found |= {*late, head}
        elif hidden_offer or len(late) > 1:
            found |= late
    return frozenset(found)


@lru_cache(maxsize=16)
def open_looks(game: Compiled) -> frozenset[Span]:
    """The `show`s of which no secret decides whether they happen, or for whom."""
    nodes = [*game.tree.nodes()]
    unseen = _Chooser(game, nodes, None).cannot_see
    forks = (one for one in nodes if isinstance(one, tree.If | tree.Repeat | tree.ForEach))
    hidden = [*_reached((*(one for one in forks if unseen((*_causes(one),))), game.tree.triggers))]
    if any(isinstance(one, tree.Leave | tree.GoTo) for one in hidden):
        return frozenset()
    looks = [one for one in nodes if isinstance(one, cards.Show)]
    quiet = {one.span for one in looks if one in hidden or unseen(one.viewers)}
    return frozenset({one.span for one in looks} - quiet)


def _reached(
    root: object, sources: dict[tree.Local, list[tree.Node]] | None = None
) -> Iterator[tree.Node]:
    """With the bodies that are used, and what the locals were worked out from."""
    waiting, known = [root], set[object]()
    while waiting:
        for node in tree.walk(waiting.pop()):
            yield node
            body = node.body if isinstance(node, _WITH_BODY) else None
            if body and body not in known:
                known.add(body)
                waiting.append(body.lines)
            elif sources and isinstance(node, tree.Read) and node.local not in known:
                known.add(node.local)
                waiting.append((node.local.value, *sources.get(node.local, ())))


def _causes(node: tree.Node) -> list[tree.Node]:
    """What decides the changes that a statement makes, or that are made inside it."""
    match node:
        case tree.Assign() | tree.ChangeList() | tree.Deal():
            return [node]
        case tree.If():
            return [branch.condition for branch in node.branches]
        case tree.Repeat():
            return [*filter(None, (node.count, node.condition))]
        case tree.ForEach():
            return [node.items]
    return []


def _changed_in(statement: tree.Node) -> set[tree.Local]:
    changes = (tree.Assign, tree.ChangeList, tree.Deal)
    found = (one for one in tree.walk(statement) if isinstance(one, changes))
    places = tuple(one.places if isinstance(one, tree.Assign) else one.place for one in found)
    return {
        one.local for one in tree.walk(places) if isinstance(one, tree.Read) and one.local.changes
    }


def _read_outwardly(node: tree.Node) -> tree.Node | None:
    """The place of which a node reads only what all can see: its size, or its top card."""
    match node:
        case cards.CardAt(pile=pile) if pile.attribute.sight is Sight.TOP:
            return pile if node.position.constant == (1,) else None
        case (
            cards.PileSize(pile=place)
            | tree.Builtin(name="count", arguments=(tree.Get() as place,))
            | tree.Builtin(name="count", arguments=(tree.Members(collection=tree.Get() as place),))
        ):
            return None if place.attribute.size_hidden else place
    return None


class _Chooser:
    """In doubt, a value counts as one that this player cannot see."""

    def __init__(self, game: Compiled, nodes: list[tree.Node], chooser: tree.Expr | None) -> None:
        self._players = game.players
        self._sources = sources = defaultdict[tree.Local, list[tree.Node]](list)
        self._passed = defaultdict[tree.Local, list[tree.Node]](list)
        """The arguments of definitions, in the piece that is being judged and nowhere else."""
        self._chosen_by: dict[tree.Local, tree.Expr] = {}
        for node in nodes:
            for local in _changed_in(node) if (causes := _causes(node)) else ():
                sources[local] += causes
            match node:
                case tree.Let():
                    sources[node.local].append(node.value)
                case tree.Comprehension():
                    sources[node.local].append(node.source)
                case tree.Perform() | tree.Later() | cards.Do() if node.body:
                    for local, value in zip(node.body.parameters, node.arguments, strict=False):
                        sources[local].append(value)
                case tree.Decision():
                    self._chosen_by |= dict.fromkeys(node.choices, node.chooser.value)
        self._self = self._who(chooser) if chooser else None
        self._rolls_in_secret = any(
            node in game.tree.hidden_rolls or (node.viewer and self._who(node.viewer) != self._self)
            for node in nodes
            if isinstance(node, tree.Roll)
        )

    def cannot_see(self, root: object) -> bool:
        """Whether a piece of the rules depends on somebody else's secret."""
        nodes = [*_reached(root, self._sources)]
        self._passed = defaultdict(list)
        for use in (node for node in nodes if isinstance(node, tree.Use)):
            for local, value in zip(use.body.parameters, use.arguments, strict=False):
                self._passed[local].append(value)
        # A place that is counted and also looked into is among the nodes twice.
        inward = Counter(nodes) - Counter(filter(None, map(_read_outwardly, nodes)))
        return any(map(self._is_hidden, inward))

    def _is_hidden(self, node: tree.Node) -> bool:
        if isinstance(node, tree.Get) and node.attribute.secret:
            owner = node.owner.first if isinstance(node.owner, tree.Pair) else node.owner
            is_own = self._players in node.attribute.kinds[:1] and self._who(owner) == self._self
            return not is_own or node.attribute.sight not in (Sight.OWNER, Sight.TEAM)
        if isinstance(node, tree.Face):
            return self._rolls_in_secret
        if isinstance(node, tree.Read) and node.local.secret:
            return self._who(self._chosen_by[node.local]) != self._self
        return False

    def _who(self, player: tree.Node, via: tuple[tree.Local, ...] = ()) -> object:
        """Equal only for two that are sure to be one player."""
        player = tree.bare(player) if isinstance(player, tree.Expr) else player
        if isinstance(player, tree.Read) and not player.local.changes and player.local not in via:
            local = player.local
            sources = filter(None, (*self._sources[local], *self._passed[local], local.value))
            meant = {self._who(one, (*via, local)) for one in sources}
            return meant.pop() if len(meant) == 1 else local
        if isinstance(player, tree.Use) and not player.arguments:
            return player.body
        return tree.Active if isinstance(player, tree.Active) else player
