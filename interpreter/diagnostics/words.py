"""A phrase is a key and its facts until it is shown. The wordings are in `catalogues/`.

A wording names a fact as `{name}`. `{name:,}` groups a number's digits, `{name:,.2f}` also rounds
it, `{name:and}` or `{name:or}` joins a list, and `{name:joined}` sentences. The fact `count`
picks singular or plural. Where a language inflects, `{name:@dat}` takes the wording that the
fact's own key has with `@dat` after it, if there is one, and `{name:@Dat}` gives that a capital.
`{name:@dat von}` puts a preposition before it, which may melt with its article.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from string import Formatter
from typing import Any

from ruleplay.diagnostics.languages import ENGLISH, LOCALES, language

CATALOGUES = Path(__file__).parent / "catalogues"
MOST_LISTED = 20


class Phrase:
    """`str` words it. The key of a diagnostic begins with its code; any other has a `/`."""

    __slots__ = ("facts", "key")

    def __init__(self, key: str, /, **facts: object) -> None:
        self.key, self.facts = key, facts

    def __str__(self) -> str:
        return worded(self.key, self.facts)

    def __format__(self, layout: str) -> str:
        return format(str(self), layout)

    def __repr__(self) -> str:
        return f"Phrase({self.key!r}, **{self.facts!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and (self.key, self.facts) == (other.key, other.facts)

    def __hash__(self) -> int:
        return hash(self.key)


Text = Phrase | str
"""A `str` is the user's own text, such as a name or a sentence of the rules."""


def say(key: str, /, **facts: object) -> str:
    """For code that shows a phrase at once."""
    return worded(key, facts)


def joined(sentences: Iterable[object]) -> str:
    """Those that are not empty, as one paragraph."""
    return " ".join(filter(None, map(str, filter(None, sentences))))


def worded(key: str, facts: Mapping[str, object]) -> str:
    """A key without a wording stands for itself."""
    count = facts.get("count")
    wording = _wording(catalogue(), key, count if isinstance(count, int) else None)
    return _FORMATTER.vformat(wording, (), facts).strip()


@lru_cache(4096)
def _wording(known: NullTranslations, key: str, count: int | None) -> str:
    """A search goes through the catalogues one after another."""
    return known.gettext(key if count is None else known.ngettext(key, key, count))


def has_wording(key: str) -> bool:
    """Whether the catalogue knows a key."""
    return catalogue().gettext(key) != key


def wordings_under(prefix: str) -> dict[str, list[str]]:
    """For a page that fills in the facts itself: each wording, or its singular and plural."""
    known, keys = catalogue(), set[str]()
    for path in (CATALOGUES / ENGLISH).glob("*.po"):
        keys.update(re.findall(f'(?m)^msgid "({prefix}.*)"', path.read_text(encoding="utf-8")))
    forms = {key: [known.gettext(known.ngettext(key, key, n)) for n in (1, 2)] for key in keys}
    return {key: [*dict.fromkeys(own)] for key, own in sorted(forms.items())}


def catalogue() -> NullTranslations:
    """The wordings of the language that is spoken, and after them the English ones."""
    return _catalogue(language())


@cache
def _catalogue(code: str) -> NullTranslations:
    """Babel compiles the catalogues, and `gettext` reads them in a fraction of its time."""
    whole = NullTranslations()
    for path in sorted((CATALOGUES / code).glob("*.mo")):
        with path.open("rb") as file:
            whole.add_fallback(GNUTranslations(file))
    if code != ENGLISH:
        whole.add_fallback(_catalogue(ENGLISH))
    return whole


def decimal_sign() -> str:
    """A point or a comma."""
    return say("number/decimal-sign")


def decimal(value: object, layout: str = "") -> str:
    """As `format` writes a number, but with the language's decimal sign."""
    return format(value, layout).replace(".", decimal_sign())


def number(value: float, decimals: int = 0) -> str:
    """With its digits grouped. Babel is loaded only if there is something to group or round."""
    if isinstance(value, int) and not decimals and abs(value) < 1000:
        return str(value)
    from decimal import Decimal, localcontext

    from babel.numbers import format_decimal

    rounded = Decimal(value if isinstance(value, int) and not decimals else f"{value:.{decimals}f}")
    with localcontext(prec=400):  # enough for any float
        pattern = f"#,##0{'.' * bool(decimals)}{'0' * decimals}"
        return format_decimal(rounded, pattern, LOCALES[language()])


def listing(items: Iterable[object], joint: str = "and") -> str:
    """`a, b and c`, cut short if it is long, unless the joint is `all`."""
    words = list(map(str, items))
    if len(words) > MOST_LISTED and joint != "all":
        words[MOST_LISTED - 1 :] = [say("list/more", count=len(words) - MOST_LISTED + 1)]
    if len(words) < 2:
        return "".join(words)
    from babel.lists import format_list

    return format_list(words, "or" if joint == "or" else "standard", LOCALES[language()])


class Noun(str):
    """A name whose gender is known, so that a wording can put the right article before it."""

    gender = ""


def noun(text: str) -> str:
    """A name as it was given. If that was with an article, the article only tells its gender."""
    article, _, rest = text.partition(" ")
    if not (rest and has_wording(f"grammar/gender@{article}")):
        return text
    found = Noun(rest)
    found.gender = say(f"grammar/gender@{article}")
    return found


def _inflected(value: object, layout: str) -> str:
    form, _, preposition = layout.partition(" ")
    key, text, facts = "", str(value), dict[str, object]()
    if isinstance(value, Noun):
        key, facts = f"grammar/noun{form.lower()}{value.gender}", {"name": text}
        key += text[-1] * has_wording(key + text[-1])  # Some endings change too.
    elif isinstance(value, Phrase):
        key, facts = value.key + form.lower(), value.facts
    text = worded(key, facts) if key and has_wording(key) else text
    if preposition:
        article, _, rest = text.partition(" ")
        key = f"grammar/contraction@{preposition}{article}"
        text = f"{say(key)} {rest}" if has_wording(key) else f"{preposition} {text}"
    return text if form.islower() else text[:1].upper() + text[1:]


class _Formatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec in ("and", "or", "all"):
            return listing(value, format_spec)
        if format_spec.startswith("all@"):
            return listing((_inflected(one, format_spec[3:]) for one in value), "all")
        if format_spec == "joined":
            return joined(value)
        if grouped := re.fullmatch(r",(?:\.([0-9]+)f)?", format_spec):
            return number(value, int(grouped[1] or 0))
        if format_spec.startswith("@"):
            return _inflected(value, format_spec)
        return (decimal if isinstance(value, float) else format)(value, format_spec)


_FORMATTER = _Formatter()
