"""Says what a wide decision offers, and what is wrong with a move."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.machine.executor import Failure
from ruleplay.machine.executor import Note as Told
from ruleplay.model import steps, values
from ruleplay.model.compiled import Note, NoteKind
from ruleplay.model.inputs import Domain, Site
from ruleplay.model.placements import Placements
from ruleplay.model.types import Kind, Type, core
from ruleplay.runtime.wide_moves import Moves, Offer, Partial


class Objection(NamedTuple):
    """To a move. Without a rule or a cause, it is just not among the options."""

    part: Domain
    offer: Offer | None
    """None if an earlier part already left no legal move."""
    rule: Note | None = None
    cause: Text = ""


def text_of(of: Type, data: object) -> str:
    """A value as a trace writes it, even if it is none of this type."""
    words = values.encode(of, data)
    if words is None and isinstance(data, list | tuple | set | frozenset):
        return f"[{', '.join(text_of(core(of) or of, thing) for thing in data)}]"
    return values.show(of, words) if words else str(data)


def how_many(counts: Sequence[int]) -> Phrase:
    """`3`, `up to 3`, `2 to 4` or `0, 2 or 4`."""
    if len(counts) < 2 or len(counts) <= counts[-1] - counts[0]:
        return Phrase("wide/counts", counts=[*map(str, counts)])
    return Phrase("wide/from-to" if counts[0] else "wide/up-to", first=counts[0], last=counts[-1])


def offer_text(part: Domain, offer: Offer) -> Phrase:
    """What may be chosen for a part."""
    if not offer.among or offer.counts in ((), (0,)):
        return Phrase("wide/none")
    if isinstance(offer.among, range):
        return Phrase("wide/from-to", first=offer.among[0], last=offer.among[-1])
    if offer.counts is None:
        return Phrase("refusal/options", options=[text_of(part.type, one) for one in offer.among])
    things = [text_of(part.item, one) for one in offer.among]
    return Phrase("wide/several", counts=how_many(offer.counts), things=things)


def options_text(site: Site, legal: Moves) -> Phrase:
    """In place of a list of the options. `site` has the names to use."""
    if not legal[1:]:
        return Phrase("refusal/options", options=[site.text(legal[0])])
    if site.parts[1:]:
        names = [part.name for part in site.parts]
        moves = Phrase("wide/parts", names=names, example=site.text(legal[0]))
    else:
        start = legal.start.after([0] * bool(site.way_out))
        moves = offer_text(site.parts[0], start.offer(start.site.parts[0]))
    return Phrase("wide/or-way-out", moves=moves, word=site.way_out) if site.way_out else moves


def objection(start: Partial, given: Sequence[object]) -> Objection | None:
    """To the values for the first parts. The machine is led through them whether it offers their
    steps or not, since only a whole part can be put down to a rule."""
    site, planned, open_ = start.site, None, True
    if site.way_out and not start.allows([0]):
        open_ = False
    at = start.after([0] * bool(site.way_out))
    for part, value in zip(site.parts, given, strict=False):
        found = Objection(part, at.offer(part) if open_ else None)
        if part.most is not None and (cause := _not_to_be_had(at, part, value)):
            return found._replace(cause=cause)
        code = part.code(value)
        if code is None:
            return found._replace(cause=_unknown(part.type, value))
        told: list[Told] = []
        try:
            for step in steps.of_part(part, code, site.secret):
                if open_ and step not in at.offered:
                    open_, planned = False, found._replace(rule=_dead_end(at, step))
                told = []
                position = at.executor.answer(at.position, step, told.append)
                at = at._replace(position=position, told=told)
        except Failure:
            notes = (at.game.notes[one[0]] for one in told)
            own = (n for n in notes if n.kind is NoteKind.REFUSAL and site.span in n.calls)
            rule = next(own, None)
            return planned if planned and planned.rule and not rule else found._replace(rule=rule)
    if planned and not planned.rule and len(given) < len(site.parts):
        return planned._replace(cause=Phrase("wide/leads-nowhere"))
    return planned


def _dead_end(at: Partial, step: int) -> Note | None:
    """The `must` of a plan."""
    for number, *args in reversed(at.told):
        note = at.game.notes[number]
        if note.kind is NoteKind.DEAD_END and (note.span, args[0]) == (at.site.span, step):
            return at.game.notes[args[1]]
    return None


def _unknown(of: Type, value: object) -> Text:
    if not isinstance(of, Kind) or not isinstance(value, str):
        return ""
    said = Phrase("wide/unknown", name=value, kind=of.name), suggestion(value, of.texts)
    return Phrase("list/sentences", sentences=said)


def _things(value: object) -> list[object]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [*value]
    return [] if value is None else [value]


def names_are_known(site: Site, value: object) -> bool:
    """Whether a value has all its parts, each made of numbers or members of the right kind.
    Fields that no shape covers are as good as a number that is out of range."""
    given = _things(value) if site.parts[1:] else [value]
    return len(given) == len(site.parts) and all(
        isinstance(thing, int)
        or values.encode(part.item, thing)
        or (isinstance(part.item, Placements) and part.item.fits_no_shape(thing))
        for part, one in zip(site.parts, given, strict=True)
        for thing in (_things(one) if site.wide else [one])
    )


def _not_to_be_had(at: Partial, part: Domain, value: object) -> Text:
    named = _things(value)
    first, last, length, *pool = at.asked()
    there, wanted = Counter(pool[:length]), Counter[int]()
    for thing in named:
        words, text = values.encode(part.item, thing), text_of(part.item, thing)
        if not words or not there[words[0]]:
            unknown = "" if words else _unknown(part.item, thing)
            return unknown or Phrase("wide/not-there", thing=text, name=part.name)
        wanted[words[0]] += 1
        if wanted[words[0]] > there[words[0]]:
            return Phrase("wide/too-often", thing=text, count=there[words[0]])
    if first <= len(named) <= last:
        return ""
    counts = how_many(range(first, max(first, last) + 1))
    return Phrase("wide/wrong-count", name=part.name, counts=counts, named=len(named))
