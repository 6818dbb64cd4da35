"""A move that is put together one thing at a time, whether or not its decision is wide."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from ruleplay.model import values
from ruleplay.model.inputs import Domain
from ruleplay.model.placements import Placements
from ruleplay.model.types import ListOf, SetOf
from ruleplay.model.values import Data
from ruleplay.runtime.play import Play


class Step:
    """The part of the waiting input that follows some given ones, which go by their codes."""

    def __init__(self, play: Play, given: Sequence[int] = ()) -> None:
        assert play.site
        self.play, self.site, self.given = play, play.site, tuple(given)
        self.part: Domain = play.site.parts[len(given)]
        self.is_several = isinstance(self.part.type, SetOf | ListOf)
        self.covers = self.part.type.covers if isinstance(self.part.type, Placements) else None
        """If it is a placement, which is chosen by its fields."""
        self._offer = play.offer(*self.data(given)) if self.site.wide else None

    def data(self, codes: Sequence[int]) -> list[Data]:
        """The values of the first parts."""
        pairs = zip(self.site.parts, codes, strict=False)
        return [values.decode(part.type, part.words(code)) for part, code in pairs]

    @cached_property
    def codes(self) -> Sequence[int]:
        """The legal ones, unless they are too many to list."""
        site, offer, at = self.site, self._offer, len(self.given)
        if offer is None:
            legal = (site.codes(one) for one in self.play.legal if one != site.combinations)
            return sorted({codes[at] for codes in legal if tuple(codes[:at]) == self.given})
        if isinstance(offer.among, range):
            return range(offer.among.start - self.part.low, offer.among.stop - self.part.low)
        codes = map(self.part.code, offer.among if offer.counts is None else ())
        return [code for code in codes if code is not None]

    @cached_property
    def counts(self) -> Sequence[int]:
        """How many things it may be."""
        if self._offer and self._offer.counts is not None:
            return self._offer.counts
        return sorted({group.total() for group in self._groups.values()})

    @cached_property
    def _pool(self) -> Counter[int] | None:
        if self._offer is None or self._offer.counts is None:
            return None
        encoded = (values.encode(self.part.item, one) for one in self._offer.among)
        return Counter(words[0] for words in encoded if words)

    @cached_property
    def _groups(self) -> dict[int, Counter[int]]:
        return {code: Counter(self.words_in(code)) for code in self.codes}

    def words_in(self, code: int) -> Sequence[int]:
        """What is touched to choose a value."""
        if self.covers:
            return self.covers[code]
        things = self.part.things(code) if self.is_several else [code]
        return [one + self.part.low for one in things]

    def open_after(self, held: Sequence[int]) -> Sequence[int]:
        """The members or numbers that may be touched next."""
        if not self.is_several and not self.covers:
            codes, low = self.codes, self.part.low
            if isinstance(codes, range):
                return range(codes.start + low, codes.stop + low)
            return [code + low for code in codes]
        if self._pool is not None:
            has_room = len(held) < max(self.counts, default=0)
            return sorted(self._pool - Counter(held)) if has_room else []
        taken = Counter(held)
        return sorted({word for code in self.fitting(held) for word in self._groups[code] - taken})

    def fitting(self, held: Sequence[int]) -> list[int]:
        """The listed values that have all of some things."""
        taken = Counter(held)
        return [code for code, group in self._groups.items() if taken <= group]

    def code_of(self, held: Sequence[int]) -> int:
        """Of just these things."""
        return self.part.code_of_things([word - self.part.low for word in held])

    def may_end(self, held: Sequence[int]) -> bool:
        """Whether several things are enough. The rules may still refuse them."""
        if self._pool is not None:
            return len(held) in self.counts
        return self.is_several and self.code_of(held) in self._groups

    @property
    def forced(self) -> int | None:
        """The code of its only value, if it has no other."""
        if self._pool is None:
            return self.codes[0] if len(self.codes) == 1 else None
        if tuple(self.counts) in ((0,), (self._pool.total(),)):
            return self.code_of([*self._pool.elements()][: self.counts[0]])
        return None
