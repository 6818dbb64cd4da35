"""Proves that a strategy reads only what its seat can see, now and where a move leads."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from ruleplay.compiler.check.possible_values import Givens, inside, possible
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import Phrase
from ruleplay.model import card_nodes as cards
from ruleplay.model import tile_nodes, tree
from ruleplay.model.attributes import Attribute, Sight
from ruleplay.model.checked import CheckedGame
from ruleplay.model.strategies import Advice, After, Stretch, nodes_in
from ruleplay.model.summary import Summary, written_by
from ruleplay.model.types import NONE

_ONLOOKER = -1
_Trail = tuple[tree.Node, ...]
"""From the outermost definition that is used to what is hidden."""


class Onward(NamedTuple):
    """What may run between a decision and the next input or turn."""

    stretches: list[Stretch]
    held: Collection[tree.Local] | None
    """The locals that have their values from before the decision; None if any may."""


class Secrets:
    """What is hidden in one game."""

    def __init__(self, game: CheckedGame) -> None:
        self.game, self._nodes = game, list(game.nodes())
        rolls = (node for node in self._nodes if isinstance(node, tree.Roll))
        hidden = (dice for r in rolls if r.viewer or r in game.hidden_rolls for dice in r.dice)
        self.dice = {die for dice in hidden for die in self.dice_among(dice, {})}
        choices = any(isinstance(node, tree.Decision) and node.secret for node in self._nodes)
        self.exist = bool(self.dice or choices or any(one.secret for one in game.attributes))
        self._open: dict[tree.Local, bool] = {}
        self._assumed: set[tree.Local] = set()

    def dice_among(self, node: tree.Node, given: Givens) -> Collection[int]:
        """Those that a value could be."""
        return possible(node, given) or range(len(self.game.dice))

    def is_open(self, local: tree.Local) -> bool:
        """Whether everybody can work out a local of the rules."""
        if local.secret or local not in self._sources:
            return False
        if local in self._assumed:
            return True
        if local in self._open:
            return self._open[local]
        # One that changes may be among its own sources, so only the outermost verdict is final.
        is_outermost = not self._assumed
        self._assumed.add(local)
        found = not any(_Eye(self, _ONLOOKER).hidden(self._sources[local], {}))
        if is_outermost:
            self._open[local] = found
            self._assumed.clear()
        return found

    @cached_property
    def _sources(self) -> dict[tree.Local, tuple[tree.Node, ...]]:
        """All that the value of each local can depend on."""
        found: dict[tree.Local, tuple[tree.Node, ...]] = defaultdict(tuple)
        for node in self._nodes:
            for local, sources in _bound_by(node):
                found[local] += sources
        lines = [line for body in self.game.bodies for line in body.lines]
        lines += (watch for watch in self.game.triggers)
        jumping = (one for one in lines if any(type(n) is tree.GoTo for n in tree.walk(one)))
        repeats = _guards(tuple(jumping))
        for line in lines:
            for node in tree.walk(line):
                for local in _changed_by(node):
                    own = (node.stock,) if isinstance(node, tree.Deal) else (node,)
                    found[local] += (*own, *_guards(line), *repeats)
        return dict(found)


def _changed_by(node: tree.Node) -> list[tree.Local]:
    places = node.places if isinstance(node, tree.Assign) else ()
    if isinstance(node, tree.ChangeList | tree.Deal):
        places = (node.place, getattr(node, "stock", node.place))
    return [whole.local for whole in map(tree.whole, places) if isinstance(whole, tree.Read)]


def _guards(root: object) -> tuple[tree.Node, ...]:
    """What decides which of some lines run, and how often."""
    found: list[tree.Node | None] = []
    for node in tree.walk((root, *(body.lines for body in Summary(root).runs))):
        match node:
            case tree.Branch() | tree.Watch():
                found.append(node.condition)
            case tree.Repeat():
                found += node.count, node.condition
            case tree.ForEach():
                found.append(node.items)
            case tree.Decision(otherwise=(_, *_)):
                found += (*node.parts, *node.rules)
    return tuple(filter(None, found))


def _bound_by(node: tree.Node) -> Iterator[tuple[tree.Local, tuple[tree.Node, ...]]]:
    """The locals that get their values here, and from what."""
    match node:
        case tree.Let():
            yield node.local, (node.value,)
        case tree.Comprehension():
            yield node.local, (node.source,)
        case tree.Decision():
            yield from ((choice, ()) for choice in node.choices)
        case tree.Part() | tree.Offer():
            yield node.local, ()
        case tree.Assign(before=tree.Local() as before):
            yield before, node.places
        case tree.Move():
            yield from ((local, (node.piece,)) for local in (node.owner, node.here))
        case tree.Landing() if not node.attribute.secret:
            yield from ((local, ()) for local in (node.owner, node.here, node.route))
        case tree.Watch(subject=tree.Local() as subject):
            yield subject, ()
        case tree.Perform() | tree.Later() | cards.Do() if node.body:
            pairs = zip(node.body.parameters, node.arguments, strict=True)
            yield from ((parameter, (value,)) for parameter, value in pairs)


def refuse_peeking(secrets: Secrets, advice: Advice, onward: Onward) -> None:
    """Raises an error at the first place at which some seat could learn a secret."""
    if not secrets.exist:
        return
    who, seats = tree.bare(advice.decision.chooser.value), range(len(secrets.game.players))
    looks = [node for node in nodes_in(advice.lines) if isinstance(node, After)]
    for seat in possible(who, {}) or seats:
        given = _givens(advice, who, seat, seats)
        eye = _Eye(secrets, seat)
        if looks:
            eye.follow(looks[0], onward, advice.decision, given)
        for first, *rest in eye.hidden(advice.lines, given):
            last = rest[-1] if rest else first
            key = "peeking" if not eye.is_stirred(last) else "peeking.drawn"
            problem = error(key, first.span, text=last.span.text, name=advice.decision.name)
            raise problem.also(last.span if rest else None, Phrase("strategy/read-here"))


def _givens(advice: Advice, who: tree.Expr, seat: int, seats: range) -> Givens:
    """What follows from a seat's being the one that chooses."""
    own = frozenset({seat})
    turns = (a for a in seats if seat in (possible(who, {tree.Active: frozenset({a})}) or seats))
    given: Givens = {advice.chooser: own, tree.Active: frozenset(turns)}
    if isinstance(who, tree.Read):
        given[who.local] = own
    elif isinstance(who, tree.Get) and who.attribute.owner is None:
        given[who.attribute] = own
    for local, part in zip(advice.parts, advice.decision.parts, strict=True):
        found = possible(tree.Listed(part.span, local.type, _items_of(part)), given)
        given[local] = given[part.local] = found
    return given


def _items_of(part: tree.Part) -> tuple[tree.Expr, ...]:
    return tuple(tree.Collect(one.span, part.local.type, one.items) for one in part.offers)


class _Eye:
    """One seat's sight."""

    def __init__(self, secrets: Secrets, seat: int) -> None:
        self._secrets, self._seat = secrets, seat
        self._written: set[object] = set()
        self._stirred: set[Attribute] = set()
        """The piles into which a move may bring cards that the seat has not seen yet."""
        self._ahead, self._knows_winners = False, True

    def follow(self, look: After, onward: Onward, decision: tree.Decision, now: Givens) -> None:
        """Nothing on the way may depend on a secret, except which cards move and who wins."""
        nodes = [node for stretch in onward.stretches for node, _ in stretch.nodes]
        self._written = {fact for node in nodes for fact in written_by(node)}
        fresh = (local for node in nodes for local in _all_bound_in(node))
        held = onward.held
        given: Givens = {local: None for local in fresh if held is not None and local not in held}
        given |= {k: v for k, v in self._later(now).items() if isinstance(k, Attribute)}
        given |= dict.fromkeys(decision.choices)
        entered = {place: set[Attribute]() for place in range(len(onward.stretches))}
        waiting, stirred, self._ahead = dict.fromkeys(entered), set[Attribute](), True
        while waiting:
            del waiting[place := next(iter(waiting))]
            self._stirred = set(entered[place])
            for node, same in onward.stretches[place].nodes:
                there = given | {tree.Active: now[tree.Active] if same else None}
                for trail in self.hidden(_read_by(node), there):
                    if isinstance(node, tree.EndGame):
                        self._knows_winners = False
                        break
                    problem = error("peeking.ahead", look.span, text=trail[-1].span.text)
                    raise problem.also(trail[-1].span, Phrase("strategy/read-here"))
                self._stirred.update(self._filled_unseen(node, there))
            stirred |= self._stirred
            for later in onward.stretches[place].following:
                if not self._stirred <= entered[later]:
                    entered[later] |= self._stirred
                    waiting[later] = None
        self._stirred, self._ahead = stirred, False

    def is_stirred(self, node: tree.Node) -> bool:
        """Whether it is hidden only because of what the move may do."""
        pile = getattr(node, "pile", None)
        return pile is not None and pile.attribute in self._stirred and self._ahead

    def hidden(self, node: object, given: Givens) -> Iterator[_Trail]:
        """All that something reads and the seat may not see."""
        match node:
            case tuple() if type(node) is tuple:
                for part in node:
                    yield from self.hidden(part, given)
                    if isinstance(part, tree.Let):
                        given = given | {part.local: possible(part.value, given)}
            case tree.Use():
                yield from self.hidden(node.arguments, given)
                for trail in self.hidden(node.body.lines, inside(node, given)):
                    yield node, *trail
            case tree.Comprehension():
                yield from self.hidden(node.source, given)
                each = given | {node.local: possible(node.source, given)}
                yield from self.hidden((node.condition, node.value), each)
            case After():
                self._ahead = True
                known: Givens = {node.winners: None} if self._knows_winners else {}
                yield from self.hidden(node.value, self._later(given) | known)
                self._ahead = False
            case tree.Node() if place := _place_in(node):
                yield from self.hidden((place.owner, getattr(node, "position", None)), given)
                if not self._sees_enough(node, place, given):
                    yield (node,)
            case tree.Read() if node.local not in given and not self._secrets.is_open(node.local):
                yield (node,)
            case tree.Face() if self._secrets.dice & {*self._secrets.dice_among(node.die, given)}:
                yield (node,)
            case tree.Node():
                yield from self.hidden(tuple(vars(node).values()), given)

    def _later(self, given: Givens) -> Givens:
        return {key: value for key, value in given.items() if key not in self._written}

    def _filled_unseen(self, node: tree.Node, given: Givens) -> list[Attribute]:
        node = node.put if isinstance(node, tile_nodes.Lay) else node
        match node:
            case cards.Shuffle():
                return [pile.attribute for pile in node.piles]
            case cards.Draw() | cards.Put(cards=None | cards.CardAt()):
                source = node.source
                luck = isinstance(node, cards.Draw) and (node.refill or node.at_random)
                if luck or source.attribute in self._stirred or not self._sees(source, given):
                    uncovered = [source.attribute] * (source.attribute.sight is Sight.TOP)
                    return [node.target.attribute, *uncovered, *[source.attribute] * bool(luck)]
            case cards.Put() if node.source.attribute.sight is Sight.TOP or node.with_riders:
                if not self._sees(node.source, given):
                    return [node.source.attribute, node.target.attribute]
        return []

    def _sees_enough(self, node: tree.Node, place: tree.Get, given: Givens) -> bool:
        attribute = place.attribute
        if isinstance(node, cards.PileSize | tree.Builtin):
            return not attribute.size_hidden or self._sees(place, given)
        if self._ahead and attribute in self._stirred:
            return False
        is_top = isinstance(node, cards.CardAt) and node.position.constant == (1,)
        return (is_top and attribute.sight is Sight.TOP) or self._sees(place, given)

    def _sees(self, place: tree.Get, given: Givens) -> bool:
        attribute = place.attribute
        if not attribute.secret or attribute.address is None:
            return True
        owners = possible(place.owner, given) or range(attribute.count)
        return self._seat != _ONLOOKER and all(self._sees_own(attribute, at) for at in owners)

    def _sees_own(self, attribute: Attribute, owner: int) -> bool:
        seat, team = attribute.seats[owner] if attribute.seats else None, self._secrets.game.team
        if attribute.sight is Sight.OTHERS:
            return seat not in (None, self._seat)
        if attribute.sight is Sight.TEAM and team and team.address is None:
            its = (attribute.teams or ())[owner] if seat is None else team.start[seat][0]
            if its == team.start[self._seat][0] != NONE:
                return True
        return seat == self._seat and attribute.sight in (Sight.OWNER, Sight.TEAM)


def _place_in(node: tree.Node) -> tree.Get | None:
    """The place that a value reads or counts."""
    match node:
        case tree.Get():
            return node
        case cards.Cards() | cards.CardAt() | cards.PileSize():
            return node.pile
        case tree.Builtin(
            name="count", arguments=((tree.Get() as place) | tree.Members(collection=place),)
        ) if isinstance(place, tree.Get):
            return place
    return None


def _all_bound_in(node: tree.Node) -> Iterator[tree.Local]:
    heads = (_read_by(node), *(getattr(node, part, ()) for part in ("parts", "route", "chooser")))
    for inner in (node, *tree.walk(heads)):
        yield from (local for local, _ in _bound_by(inner))


def _read_by(node: tree.Node) -> tuple[object, ...]:
    """What a statement reads by itself, without its blocks."""
    match node:
        case tree.Expr() | tree.Items():
            return (node,)
        case tile_nodes.Lay():
            return _read_by(node.put)
        case cards.Shuffle():
            return tuple(pile.owner for pile in node.piles)
        case cards.Draw():
            sizes = (cards.PileSize(p.span, p.type, p) for p in (node.source, node.refill) if p)
            return node.count, node.target.owner, *sizes
        case cards.Put():
            which = node.cards.position if isinstance(node.cards, cards.CardAt) else node.cards
            whole = cards.PileSize(node.source.span, node.source.type, node.source)
            return which or whole, node.source.owner, node.target.owner
        case tree.Assign() if not node.before:
            places = (p.owner if isinstance(p, tree.Get) else p for p in node.places)
            return *places, node.values
        case tree.If():
            return tuple(branch.condition for branch in node.branches)
        case tree.Decision(otherwise=(_, *_)):
            return node.chooser, node.way_out_if, tuple(one.offers for one in node.parts)
        case tree.Decision() | tree.Deal() | tree.Roll() | cards.Show():
            return ()
    parts = (
        one for part in vars(node).values() for one in (part if type(part) is tuple else [part])
    )
    return tuple(one for one in parts if isinstance(one, tree.Expr | tree.Items | tree.Walk))
