"""Looks for the one small change that makes a line readable."""

import difflib
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from ruleplay.syntax import lalr
from ruleplay.syntax.lexer import STRAY, Token, tokens_of
from ruleplay.syntax.recovery.examples import SLIPS
from ruleplay.syntax.tables import keywords

_REACH = 40
"""How many tokens before the place where reading stopped a slip is looked for."""


class Mend(NamedTuple):
    """Puts a text in the place of the tokens from `first` up to `stop`."""

    key: str
    first: int
    stop: int
    text: str


class BrokenLine(NamedTuple):
    """A line, with what the parser knows before it and what follows it."""

    states: lalr.States
    tokens: list[Token]
    ending: tuple[str, ...]

    @property
    def stuck(self) -> int:
        """How many tokens fit. Those of the ending count too."""
        return lalr.advance(self.states, self._types())[0]

    def _types(self) -> list[str]:
        types = [token.type for token in self.tokens]
        alone = types == ["STRING"] and "_NL" in self.ending
        return [*(["SENTENCE"] if alone else types), *self.ending]

    def fits(self) -> bool:
        """Whether it can be read, and wants no block unless it has one."""
        count, states = lalr.advance(self.states, types := self._types())
        return count == len(types) and ("_INDENT" in types or not wants_block(states))

    def mended(self, mend: Mend) -> "BrokenLine":
        """The line after a change. The new tokens have no true places."""
        tokens = [*self.tokens[: mend.first], *tokens_of(mend.text), *self.tokens[mend.stop :]]
        return self._replace(tokens=tokens)

    def nearby(self) -> range:
        """The places at which a slip may be, the likeliest first."""
        stuck = min(self.stuck, len(self.tokens))
        return range(stuck, max(stuck - _REACH, -1), -1)

    def possible_at(self, place: int) -> list[str]:
        """The types of token that could stand at a place."""
        return lalr.possible(lalr.advance(self.states, self._types()[:place])[1])


def wants_block(states: lalr.States) -> bool:
    """Whether only an indented line can come next."""
    return lalr.advance(states, ["_INDENT"])[0] == 1 and lalr.possible(states) == ["_INDENT"]


class _Change(NamedTuple):
    """What mends a broken example."""

    key: str
    old: list[str]
    new: str
    follows: str
    """The type of the token before it."""
    precedes: str | None
    """The sign that must come after it. Leaving out a token is a known slip only in its place."""


@cache
def _changes() -> list[_Change]:
    changes = []
    for key, examples in SLIPS.items():
        for example in examples:
            (old, new), follows, precedes = map(tokens_of, example), "", ""
            while old and new and old[0].text == new[0].text:
                follows, _ = old.pop(0).type, new.pop(0)
            while old and new and old[-1].text == new[-1].text:
                precedes, _ = old.pop().type, new.pop()
            texts = [token.text for token in old]
            tied = len(old) == 1 and not new and not precedes.isupper()
            text = " ".join(token.text for token in new)
            changes.append(_Change(key, texts, text, follows, precedes if tied else None))
    return changes


def _like_examples(line: BrokenLine) -> Iterator[Mend]:
    """The longest changes first, and then those whose example is most like the line."""
    texts, places = [token.text.lower() for token in line.tokens], line.nearby()
    before = ["", *(token.type for token in line.tokens), ""]
    found = [
        (change, place)
        for change in _changes()
        for place in places
        if texts[place : place + len(change.old)] == change.old
        and (change.new or change.follows != "=" or before[place] == "=")
        and change.precedes in (None, before[place + len(change.old) + 1])
    ]
    found.sort(key=lambda pair: (-len(pair[0].old), pair[0].follows != before[pair[1]]))
    for change, place in found:
        yield Mend(change.key, place, place + len(change.old), change.new)
    for place in places:
        if place < len(texts) and line.tokens[place].type == STRAY:
            plain = unicodedata.normalize("NFKC", texts[place])
            if plain != texts[place]:
                yield Mend("syntax.look-alike", place, place + 1, plain)


def known_slips(line: BrokenLine, most: int = 4) -> list[Mend]:
    """Changes from the table of broken examples. Each applies to what the one before leaves."""
    candidates = list(_like_examples(line))
    for mend in candidates:
        if line.mended(mend).fits():
            return [mend]
    for mend in candidates if most > 1 else ():
        after = line.mended(mend)
        if after.stuck - len(after.tokens) > line.stuck - len(line.tokens):
            rest = known_slips(after, most - 1) or list(filter(None, [missing_colon(after)]))
            return [mend, *rest] if rest and rest[0].first >= mend.first else []
    return []


def misspelt_keyword(line: BrokenLine) -> Mend | None:
    """A keyword with a wrong letter or capital, or with a space too few or too many."""
    found: list[tuple[float, Mend]] = []
    for place in line.nearby():
        word = line.tokens[place].text if place < len(line.tokens) else ""
        if not word[:1].isalpha() or len(word) > _REACH:
            continue
        small, following = word.lower(), line.tokens[place + 1 : place + 2]
        for keyword in keywords() - {word}:
            likeness = _likeness(small, keyword)
            if likeness:
                key = "syntax.capitals" if small == keyword else "syntax.misspelt"
                found.append((likeness, Mend(key, place, place + 1, keyword)))
            if following and word + following[0].text == keyword:
                found.append((1, Mend("syntax.misspelt", place, place + 2, keyword)))
            if word.startswith(keyword) and len(keyword) > 1:
                apart = f"{keyword} {word.removeprefix(keyword)}"
                found.append((0.7, Mend("syntax.misspelt", place, place + 1, apart)))
            if word.endswith(keyword) and len(keyword) > 1:
                apart = f"{word.removesuffix(keyword)} {keyword}"
                found.append((0.7, Mend("syntax.misspelt", place, place + 1, apart)))
    ranked = sorted(found, key=lambda pair: (-pair[0], -pair[1].first, pair[1].text))
    return next((mend for _, mend in ranked if line.mended(mend).fits()), None)


def _likeness(word: str, keyword: str) -> float:
    if abs(len(word) - len(keyword)) > 2 or len(set(word) ^ set(keyword)) > 4:
        return 0
    ratio = difflib.SequenceMatcher(None, word, keyword).ratio()
    if sorted(word) == sorted(keyword):
        return max(ratio, 0.9)
    return ratio if ratio >= (0.5 if len(word) == len(keyword) == 2 else 0.65) else 0


def doubled(line: BrokenLine) -> Mend | None:
    """A word or a sign that stands twice."""
    texts = [token.text for token in line.tokens]
    places = [n for n in line.nearby() if 0 < n < len(texts) and texts[n] == texts[n - 1]]
    places = [n for n in places if texts[n] not in "=/+-&|."]  # these pairs are in the table
    return _first(line, [Mend("syntax.doubled", n, n + 1, "") for n in places])


def reserved_name(line: BrokenLine) -> Mend | None:
    """A reserved word where a name belongs."""
    mends = [
        Mend("syntax.reserved", place, place + 1, "name")
        for place in line.nearby()[:2]
        if place < len(line.tokens) and is_reserved(line.tokens[place].type)
    ]
    return _first(line, mends)


@cache
def is_reserved(word: str) -> bool:
    """Whether it is a keyword that cannot be a name."""
    kind_named = lalr.advance(lalr.first_states("rule_file"), ["kind", word])[0] == 2
    return word in keywords() and not kind_named


def broken_name(line: BrokenLine) -> Mend | None:
    """A name with a hyphen in it, or with a digit at its start."""
    for place in line.nearby()[:2]:
        for first, size in ((place - 1, 3), (place, 2)):
            parts = line.tokens[max(first, 0) : first + size]
            texts = [token.text for token in parts]
            if len(parts) < size or parts[-1].column - parts[0].column != len("".join(texts[:-1])):
                continue
            mend = None
            if (
                size == 3
                and texts[1] == "-"
                and texts[0].isidentifier()
                and texts[2].isidentifier()
            ):
                mend = Mend("syntax.hyphen", first, first + 3, f"{texts[0]}_{texts[2]}")
            elif size == 2 and parts[0].type == "INT" and texts[1].isidentifier():
                mend = Mend("syntax.digit-first", first, first + 2, "name")
            if mend and line.mended(mend).fits():
                return mend
    return None


def missing_colon(line: BrokenLine) -> Mend | None:
    """The commonest slip of all. Another sign may stand in its place."""
    places = line.nearby()
    others = [n for n in places if n < len(line.tokens) and line.tokens[n].text in ",.;"]
    mends = [Mend("syntax.colon", place, place, ":") for place in places]
    return _first(line, [*mends, *(Mend("syntax.spelling", n, n + 1, ":") for n in others)])


def missing(line: BrokenLine, places: Sequence[int]) -> list[Mend]:
    """Each word or sign that would mend the line, at the last place where any does."""
    if name := _first(line, [Mend("syntax.value-missing", n, n, "name") for n in places if n]):
        return [name]
    for place in places:
        signs = [sort for sort in line.possible_at(place) if not sort[-1].isupper()]
        mends = (Mend("syntax.missing", place, place, sign) for sign in signs)
        if fitting := [mend for mend in mends if line.mended(mend).fits()]:
            return fitting
        if line.mended(number := Mend("syntax.number-missing", place, place, "1")).fits():
            return [number]
    return []


def spaced_name(line: BrokenLine) -> Mend | None:
    """A title of several words where a name belongs, as in `ability built of Big Wheel:`."""
    first = max(line.stuck - 1, 0)
    words = [one.text for one in takewhile(lambda one: one.type == "NAME", line.tokens[first:])]
    if len(words) < 2 or not words[-1][0].isupper():
        return None
    return _first(
        line, [Mend("syntax.spaced-name", first, first + len(words), "_".join(words).lower())]
    )


def surplus(line: BrokenLine) -> Mend | None:
    """One token too many."""
    places = (n for n in line.nearby()[:2] if n < len(line.tokens) > 1)
    return _first(line, [Mend("syntax.surplus", n, n + 1, "") for n in places])


def _first(line: BrokenLine, mends: Sequence[Mend]) -> Mend | None:
    return next((mend for mend in mends if line.mended(mend).fits()), None)
