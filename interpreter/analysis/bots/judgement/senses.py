"""What a learner is told of a game, worked out from its attributes and decisions.

Every feature has a name in the game's own words, so that its weight can be found again after a
change of the rules.
"""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

import numpy as np

from ruleplay.analysis.bots.judgement import features as ways
from ruleplay.analysis.bots.judgement.features import HASHED, Part, Question, Senses, Tape, bucket
from ruleplay.analysis.bots.native_game import stages_of
from ruleplay.analysis.bots.sightings import Sightings
from ruleplay.machine.instructions import WORD_BITS, bits
from ruleplay.machine.native.kernels import Ints, ints
from ruleplay.machine.native.rows import STATE, TURNS, sightings_at
from ruleplay.model.attributes import ACTIVE_ADDRESS, Attribute, Sight
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import Domain, Site, SiteKind
from ruleplay.model.tree import Get
from ruleplay.model.types import (
    NONE,
    Kind,
    ListOf,
    Number,
    PileOf,
    Plain,
    SetOf,
    bounds,
    core,
    width,
)
from ruleplay.runtime.audiences import among, fixed_teams, place_audience, size_audience

_MOST_VALUES = 2_000
"""A larger kind, or part of a decision, is not told apart value by value."""
_MOST_HOLDERS = 21
_MOST_TRAITS = 12
_MOST_RELATIVES = 16
_MOST_LOCALS = 16
_LATE_TURN = 200


def hashed(name: str) -> int:
    """The same in every process."""
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)


class Names(dict[str, int]):
    """The features of one network, numbered as they are first asked for."""

    def __missing__(self, name: str) -> int:
        self[name] = HASHED + len(self)
        return self[name]

    def hashes(self) -> Ints:
        """One for each feature."""
        return np.array([*range(HASHED), *map(hashed, self)], np.int64)


class _Finder(NamedTuple):
    """A reader of members, of which `first` is the lowest that it can find."""

    address: int
    way: int
    first: int
    low: int = 0
    size: int = 0
    stride: int = 0


def _finders(attribute: Attribute, owner: int, top_only: bool) -> Iterator[tuple[str, _Finder]]:
    """Each with the name of the part of the value that it reads."""
    of, stride, item = attribute.type, attribute.count, core(attribute.type)
    assert attribute.address is not None and item
    at, low = STATE + attribute.address + owner, bounds(item).low
    if isinstance(of, PileOf):
        yield "top", _Finder(at, ways.TOP, 0, of.cell_bits, of.cells_a_word, stride)
        for word in range(0 if top_only else of.cell_words):
            cells = _Finder(at + stride * (1 + word), ways.CELLS, 0, of.cell_bits, of.cells_a_word)
            yield from [("bottom", cells._replace(size=1))] * (word == 0 and of.capacity <= 8)
            yield "", cells
    elif isinstance(of, SetOf):
        for word in range(width(of)):
            yield "", _Finder(at + stride * word, ways.BITS, word * WORD_BITS)
    elif isinstance(of, ListOf):
        yield "", _Finder(at, ways.ITEMS, low, low, 0, stride)
    else:
        yield "", _Finder(at, ways.MEMBER, low, low)


def _sits_unevenly(game: Compiled) -> bool:
    """Whether the seats begin differently on a board. If not, they learn from each other."""
    read = {node.attribute for node in game.tree.nodes() if isinstance(node, Get)}
    for attribute in read if game.board else ():
        owned = list(zip(attribute.seats or (), attribute.start, strict=False))
        if len({tuple(start for its, start in owned if its == seat) for seat, _ in owned}) > 1:
            return True
    return bool(game.board and (game.tree.setups or game.tree.round_setups))


class Perception:
    """The tables for one seat; without a seat, for a judge who sees everything."""

    def __init__(self, game: Compiled, seat: int | None, names: Names) -> None:
        self._game, self._seat, self._names = game, seat, names
        self._prefix = f"seat {seat}/" if seat is not None and _sits_unevenly(game) else ""
        self._teams = fixed_teams(game)
        self._sightings = Sightings.of(game).firsts if seat is not None else {}
        self._numbers: list[int] = []
        self._readers = [
            *self._member("active", STATE + ACTIVE_ADDRESS, game.players),
            *self._number("turn", TURNS, Number(0, _LATE_TURN)),
        ]
        self.bias = names[f"bias {seat}"]
        for attribute, owner in self._places():
            self._readers += self._place(attribute, owner, self._path(attribute, owner))
        self._parts: dict[tuple[str, Domain], dict[str, object]] = {}
        self._questions = [self._questions_at(site) for site in game.sites]

    def senses(self) -> Senses:
        """With buffers of its own."""
        game, program = self._game, self._game.program
        live = [program.live_at_stop.get(at, 0) for at in range(len(program.blocks))]
        first = program.kept + 1
        slots = [[STATE + first + at for at in bits(one >> first)[:_MOST_LOCALS]] for one in live]
        names = sorted({site.name for site in game.sites})
        parts = {key: _with_buffer(tables) for key, tables in self._parts.items()}
        questions = [
            Question(
                parts=[parts[name, domain] for domain in domains],
                part_count=len(domains),
                combinations=int(np.prod([domain.size for domain in domains])) * bool(domains),
                salt=hashed(self._prefix + name),
                effort=60 + sum(_effort_of(parts[name, domain]) for domain in domains),
            )
            for name, domains in chain(*self._questions)
        ]
        return Senses(
            seat=self._seat or 0,
            readers=_table(self._readers),
            reader_count=len(self._readers),
            numbers=np.array(self._numbers, np.int64),
            salts=_table([[hashed(f"{self._prefix}at {site.name}")] for site in game.sites]),
            names=_table([[names.index(site.name)] for site in game.sites]),
            is_secret=_table([[site.secret] for site in game.sites]),
            first_question=_starts(self._questions),
            questions=questions,
            local_starts=_starts(slots),
            locals=_table(slots),
        )

    def _places(self) -> Iterator[tuple[Attribute, int]]:
        for attribute in self._game.attributes:
            if attribute.address is not None and core(attribute.type):
                yield from ((attribute, owner) for owner in range(attribute.count))

    def _sees(self, attribute: Attribute, owner: int) -> bool:
        return among(place_audience(attribute, owner, self._teams), self._seat)

    def _label(self, of: Plain, value: int) -> str:
        """Players are counted round the table from the seat."""
        if of is self._game.players:
            return f"+{(value - (self._seat or 0)) % len(self._game.players)}"
        return of.texts[value] if isinstance(of, Kind) and value < len(of) else str(value)

    def _path(self, attribute: Attribute, owner: int) -> str:
        """A player's pieces are all alike."""
        if attribute.seats:
            return f"{self._label(self._game.players, attribute.seats[owner])}.{attribute.name}"
        return attribute.path(owner)

    def _listed(self, names: Sequence[str]) -> int:
        first = len(self._numbers)
        self._numbers += [self._names[self._prefix + name] for name in names]
        return first

    def _amount(self, name: str, address: int, way: int = ways.AMOUNT) -> list[Sequence[int]]:
        return [(address, way, self._listed([name]), 0, 0, 0)]

    def _number(self, name: str, address: int, of: Number) -> list[Sequence[int]]:
        buckets = range(bucket(of.low), bucket(of.high) + 1)
        first = self._listed([name, *(f"{name}={one}" for one in buckets)])
        return [(address, ways.NUMBER, first, buckets[0], len(buckets), 0)]

    def _member(self, name: str, address: int, of: Kind) -> list[Sequence[int]]:
        return self._found(name, _Finder(address, ways.MEMBER, 0), of)

    def _found(self, name: str, finder: _Finder, of: Plain) -> list[Sequence[int]]:
        values = range(finder.first, bounds(of).high + 1)
        if finder.way == ways.BITS:
            values = values[:WORD_BITS]
        if len(values) > _MOST_VALUES:
            return []
        first = self._listed([f"{name}:{self._label(of, value)}" for value in values])
        return [finder._replace(first=first)]

    def _place(self, attribute: Attribute, owner: int, name: str) -> list[Sequence[int]]:
        of, item, sees = attribute.type, core(attribute.type), self._sees(attribute, owner)
        assert attribute.address is not None and item
        at, readers = STATE + attribute.address + owner, list[Sequence[int]]()
        if among(size_audience(attribute, owner, self._teams), self._seat):
            if isinstance(of, ListOf | PileOf):
                readers += self._number(f"count({name})", at, Number(0, of.capacity))
            for word in range(width(of) * isinstance(of, SetOf)):
                readers += self._amount(
                    f"count({name})", at + word * attribute.count, ways.BIT_COUNT
                )
        if not sees and attribute in self._sightings and attribute.owner is self._game.players:
            sighted = _Finder(self._sighted_at(attribute) + owner, ways.SIGHTED, 0, self._seat or 0)
            readers += self._found(f"seen on {name}", sighted, item)
        if not sees and attribute.sight is not Sight.TOP:
            return readers
        if isinstance(item, Number) and not isinstance(of, SetOf | ListOf | PileOf):
            return self._number(name, at, item)
        if of is self._game.fields:  # On a track, further on is mostly better.
            readers += self._amount(name, at)
        names = [name]
        if isinstance(of, PileOf) and attribute.seats and self._has_several_piles(attribute):
            names.append(name.partition(".")[0] + " has")
        for which, finder in _finders(attribute, owner, top_only=not sees):
            if which != "top" or attribute.sight in (Sight.TOP, Sight.ALL):
                for each in [f"{which} of {name}"] if which else names:
                    readers += self._found(each, finder, item)
        if isinstance(of, PileOf) and of.shuffled and self._seat is None:
            for each in names:
                readers += self._bag(each, at + attribute.count * (1 + of.cell_words), attribute)
        return readers

    def _sighted_at(self, pile: Attribute) -> int:
        return sightings_at(self._game.program) + self._sightings[pile]

    def _has_several_piles(self, pile: Attribute) -> bool:
        piles = (one for one in self._game.attributes if isinstance(one.type, PileOf))
        return (
            sum(one.owner is pile.owner and core(one.type) == core(pile.type) for one in piles) > 1
        )

    def _bag(self, name: str, at: int, attribute: Attribute) -> Iterator[Sequence[int]]:
        of = attribute.type
        assert isinstance(of, PileOf)
        for word in range(width(of) - 1 - of.cell_words):
            address = at + word * attribute.count
            if of.all_different:
                yield from self._found(name, _Finder(address, ways.BITS, word * WORD_BITS), of.item)
            else:
                yield from self._amount(f"{name}:{self._label(of.item, word)}", address)

    def _questions_at(self, site: Site) -> list[tuple[str, list[Domain]]]:
        if site.kind is not SiteKind.DECISION or self._seat is None:
            return []
        questions = [(site.name, list(site.parts))]
        if site.wide:
            things = [
                Domain(part.name, part.item if part.most else part.type) for part in site.parts
            ]
            questions = [
                (f"{site.name} {stage}", [] if number is None else [things[number]])
                for stage, (number, _) in enumerate(stages_of(site))
            ]
        for name, domains in questions:
            if any(domain.size > _MOST_VALUES for domain in domains):
                domains.clear()
            for domain in domains:
                if (name, domain) not in self._parts:
                    self._parts[name, domain] = self._part(f"{name} {domain.name}", domain)
        return questions

    def _part(self, name: str, domain: Domain) -> dict[str, object]:
        facts = [self._facts(name, domain, code) for code in range(domain.size)]
        is_one = not isinstance(domain.type, SetOf | ListOf)
        traits = [
            reader
            for attribute in self._attributes_of(domain.item) * is_one
            if attribute.address is not None and core(attribute.type)
            for reader in self._trait(attribute, f"{name}.{attribute.name}")
        ][:_MOST_TRAITS]
        sighted = [pile for pile in self._sightings if pile.owner is domain.type][:1]
        holders = self._holders(domain) if is_one else {}
        relations = self._relations(domain) if holders else {}
        counts = range(1, ways.MOST_COUNTED + 1)
        held = [
            f"{name}, {how} in {who}: {n}" for how in relations for who in holders for n in counts
        ]
        relatives = [own[code] for code in range(domain.size) for own in relations.values()]
        return {
            "size": domain.size,
            "starts": _starts(facts),
            "features": _table([[self._names[self._prefix + fact] for fact in f] for f in facts]),
            "amounts": np.array([amount for one in facts for amount in one.values()], np.float64),
            "traits": _table(traits),
            "trait_count": len(traits),
            "holders": _table(
                [(*one, one is own[-1]) for own in holders.values() for one in own],
            ),
            "holder_count": len(holders),
            "relation_count": len(relations),
            "relative_starts": _starts(relatives),
            "relatives": _table(relatives),
            "first_held": self._listed(held),
            "picks_dice": not is_one and getattr(domain.item, "members", ()) == (*self._game.dice,),
            "sighted_at": next(map(self._sighted_at, sighted), 0),
            "latest_sighted_at": sightings_at(self._game.program),
            "first_sighted": self._listed([f"{name} seen {n}" for n in range(5 * len(sighted))]),
        }

    def _attributes_of(self, item: Plain) -> list[Attribute]:
        return [attribute for attribute in self._game.attributes if attribute.owner is item]

    def _trait(self, attribute: Attribute, name: str) -> list[Sequence[int]]:
        """What the seat sees of it for the owner that it sees least of."""
        owner = min(
            range(attribute.count),
            key=lambda one: (
                self._sees(attribute, one),
                among(size_audience(attribute, one, self._teams), self._seat),
            ),
        )
        return [(at - owner, *rest) for at, *rest in self._place(attribute, owner, name)]

    def _facts(self, name: str, domain: Domain, code: int) -> dict[str, float]:
        """What is so of a value in every position."""
        item, value = domain.item, code + domain.low
        if isinstance(domain.type, SetOf | ListOf):
            things = [self._label(item, thing + domain.low) for thing in domain.things(code)]
            return {name: len(things)} | {f"{name}:{thing}": 1 for thing in things}
        if isinstance(item, Number):
            return {f"{name}={bucket(value)}": 1, name: value}
        facts = {f"{name}:{self._label(item, value)}": 1.0}
        for attribute, of, values in self._constants(item):
            if values[code] != NONE and isinstance(of, Number):
                facts[f"{name}.{attribute}"] = values[code]
            elif values[code] != NONE:
                facts[f"{name}.{attribute}:{self._label(of, values[code])}"] = 1
        return {fact: amount for fact, amount in facts.items() if amount}

    def _constants(self, item: Plain) -> Iterator[tuple[str, Plain, list[int]]]:
        for one in self._attributes_of(item):
            of = core(one.type)
            is_plain = not isinstance(one.type, SetOf | ListOf | PileOf)
            if one.address is None and not one.secret and of and is_plain:
                yield one.name, of, [words[0] for words in one.start]

    def _holders(self, domain: Domain) -> dict[str, list[_Finder]]:
        """The places in sight that can hold a value of the part: the seat's own first."""
        found: dict[str, list[_Finder]] = {}
        for attribute, owner in self._places():
            sees, name = self._sees(attribute, owner), self._path(attribute, owner)
            if core(attribute.type) != domain.item or (attribute.owner and not attribute.seats):
                continue
            if sees or attribute.sight is Sight.TOP:
                for which, finder in _finders(attribute, owner, top_only=not sees):
                    if which != "top" or attribute.sight is Sight.TOP:
                        moved = finder._replace(first=finder.first - domain.low)
                        found.setdefault(f"{name} {which}", []).append(moved)
        order = sorted(found, key=lambda name: (name[:1] == "+" and name[:3] != "+0.", name))
        return {name: found[name] for name in order[:_MOST_HOLDERS]}

    def _relations(self, domain: Domain) -> dict[str, list[list[int]]]:
        """For each relation and value, the values that are so related."""
        item, codes, board = domain.item, range(domain.size), self._game.board
        found = {"itself": [[code] for code in codes]}
        if board and item is self._game.fields and isinstance(item, Kind):
            fields, touching = [*board.fields.values()], board.touching()
            near = [{item.index[name] for name in board.neighbours(field)} for field in fields]
            corners = [{item.index[name] for name in touching[field.name]} for field in fields]
            found["next"] = [sorted(near[code]) for code in codes]
            found["corner"] = [sorted(corners[code] - near[code]) for code in codes]
            found["beyond"] = [
                sorted(set().union(*(near[one] for one in near[code])) - corners[code] - {code})
                for code in codes
            ]
        for name, of, values in self._constants(item):
            if isinstance(of, Kind) and len(found) < 5:
                alike = [[one for one in codes if values[one] == values[code]] for code in codes]
                found[f"lower of its {name}"] = [own[: own.index(c)] for c, own in enumerate(alike)]
                found[f"higher of its {name}"] = [
                    own[own.index(c) + 1 :] for c, own in enumerate(alike)
                ]
        return {how: own for how, own in found.items() if 0 < max(map(len, own)) <= _MOST_RELATIVES}


def _effort_of(part: Part) -> int:
    words = -(-part.holder_count // ways.HOLDERS_A_WORD)
    relatives = len(part.relatives) // part.size + 12 * part.relation_count
    return 40 * part.trait_count + 4 * words * relatives + 2 * part.size * bool(part.sighted_at)


def _with_buffer(tables: dict[str, object]) -> Part:
    part = Part(**tables)
    part.held = ints(part.size * (1 + part.holder_count // ways.HOLDERS_A_WORD))
    return part


def _table(rows: Sequence[Sequence[int]]) -> Ints:
    return np.array([*chain(*rows)], np.int64)


def _starts(lists: Sequence[Sequence[object]] | Sequence[dict[str, float]]) -> Ints:
    return np.cumsum([0, *map(len, lists)], dtype=np.int64)


def new_tape(game: Compiled, features: int, room: int) -> Tape:
    """Beyond its `room`, it has space for what one reader finds."""
    lists = (one.type.capacity for one in game.attributes if isinstance(one.type, ListOf))
    return Tape(
        features=np.empty(room + WORD_BITS + max(lists, default=0) + 1, np.int64),
        amounts=np.empty(room, np.float64),
        room=room,
        places=ints(features),
    )
