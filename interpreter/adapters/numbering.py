"""Gives each action and each outcome of a game a number.

The numbers follow from the names and the types in the rules, and not from the order in which the
compiler has met them. One choice has one number, however many statements offer it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleplay.model import steps, values
from ruleplay.model.inputs import Domain, Site, SiteKind
from ruleplay.model.types import bounds, spell

Numbers = tuple[int, ...]
"""By the machine's option."""


class _Part(NamedTuple):
    domain: Domain
    stages: list[Numbers]
    """One for each digit; or for several things, one for their count and one for each of them."""


class Numbered(NamedTuple):
    """The numbers at one site. What is no wide decision has `whole` alone."""

    site: Site
    whole: Numbers
    """For a wide decision, whether its way out is taken; empty if it has none."""
    parts: tuple[_Part, ...] = ()

    def stages(self, taken: Sequence[int]) -> list[Numbers | None]:
        """Those of each of the machine's steps, as far as the steps so far decide them. None is
        for a step that is only for show; see `model/steps.py`."""
        found: list[Numbers | None] = [self.whole] if self.whole else []
        for domain, stages in self.parts:
            if domain.most is None:
                found += stages
                continue
            count = taken[len(found)] if len(found) < len(taken) else 0
            found += stages[0], *[stages[1]] * count
            found += [None] * (domain.most - count) * self.site.secret
        if self.site.wide and self.whole and taken and taken[0] == steps.WAY_OUT:
            return [self.whole, *[None] * (len(found) - 1)]
        return found

    @property
    def most_steps(self) -> int:
        """How many actions one move here can take."""
        each = (len(stages) if one.most is None else 1 + one.most for one, stages in self.parts)
        return bool(self.whole) + sum(each)


class Numbering:
    """Decisions come in the order of their names, and so do deals and then rolls."""

    def __init__(self, sites: Sequence[Site]) -> None:
        self._actions: dict[str, int] = {}
        self._outcomes: dict[str, int] = {}
        alike = {_form(site): site for site in sites}
        numbered = {_form(site): self._number(site) for site in sorted(alike.values(), key=_rank)}
        self.by_site = [numbered[_form(site)]._replace(site=site) for site in sites]
        self.actions, self.outcomes = tuple(self._actions), tuple(self._outcomes)

    def _number(self, site: Site) -> Numbered:
        is_decision = site.kind is SiteKind.DECISION
        known = self._actions if is_decision else self._outcomes
        head = site.name if is_decision else f"{site.kind} {site.name}"

        def numbers(of: str, texts: Sequence[str]) -> Numbers:
            return tuple(known.setdefault(f"{head}{of}: {text}", len(known)) for text in texts)

        if not site.wide:
            options = range(site.combinations + bool(site.way_out))
            return Numbered(site, numbers("", [*map(site.text, options)]))
        whole = numbers("", ["...", site.way_out] if site.way_out else [])
        parts = (_Part(one, [numbers(*stage) for stage in _stages(one)]) for one in site.parts)
        return Numbered(site, whole, tuple(parts))


def _form(site: Site) -> object:
    return site.kind, site.name, site.parts, site.way_out, site.wide


def _rank(site: Site) -> tuple[str, str, list[str], str]:
    return site.kind, site.name, [spell(part.type) for part in site.parts], site.way_out or ""


def _stages(part: Domain) -> Iterator[tuple[str, list[str]]]:
    """What each asks for, and the texts of its options."""
    if part.most is not None:
        low, high = bounds(part.item)
        yield f" count({part.name})", [*map(str, range(part.most + 1))]
        yield f" {part.name}", [values.show(part.item, (one,)) for one in range(low, high + 1)]
        return
    weight, *higher = steps.bases(part)
    yield f" {part.name}", [values.show(part.type, part.words(code)) for code in range(weight)]
    for base in higher:
        yield f" {part.name}", [f"+ {digit} * {weight}" for digit in range(base)]
        weight *= base
