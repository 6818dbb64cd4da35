"""The variants of a game, and the values of an option that are worth trying."""

from collections.abc import Iterator, Mapping

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import Diagnostic, unknown
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.model import values
from ruleplay.model.attributes import OptionValue
from ruleplay.model.setup import Setup
from ruleplay.model.types import (
    NONE,
    TRUTH,
    Kind,
    ListOf,
    Number,
    Optional,
    Plain,
    SetOf,
    bounds,
    core,
)
from ruleplay.model.values import Data
from ruleplay.runtime.game import Game
from ruleplay.sources.layers import Stack


def each_variant(stack: Stack, setup: Setup) -> Iterator[Game]:
    """With marks: the chosen variant, or else each in turn."""
    first = Game(stack, setup, marks=True)
    yield first
    for variant in [] if setup.variant else [*first.compiled.tree.variants][1:]:
        yield Game(stack, setup._replace(variant=variant), marks=True)


def with_values(setup: Setup, changes: Mapping[str, object]) -> Setup:
    """As `--set` would make it."""
    settings = {name: (value, None) for name, value in changes.items()}
    return setup._replace(settings={**setup.settings, **settings})


def settable(game: Game, name: str) -> OptionValue | None:
    """An option, or a cell such as `forge.cost`. A column with nothing below 0 stays so."""
    checked = game.compiled.tree
    card, _, heading = name.partition(".")
    if not heading or not checked.columns:
        return checked.options.get(name)
    columns = {one.name: one for one in checked.columns if card in one.kind.index}
    if not columns:
        raise unknown("card", card, None, (c for one in checked.columns for c in one.kind.texts))
    if heading not in columns:
        raise unknown("used-column", heading, None, columns)
    cell = checked.options.get(name) or columns[heading].cell(card)
    if cell.type == Number() and min(columns[heading].rows)[0] >= 0:
        return cell._replace(type=Number(0))
    return cell


def listed_values(option: OptionValue) -> list[Data]:
    """All values of an option that is a choice among words, or yes or no."""
    of = option.type
    return list(of.members) if isinstance(of, Kind) and (option.of_words or of is TRUTH) else []


def worth_trying(option: OptionValue) -> list[Data]:
    """Every other value of a kind; a number's neighbours and ends; a set with one member more or
    less. A list has too many to choose from, and gives none."""
    of, inner = option.type, core(option.type)
    if inner is None or isinstance(of, ListOf):
        return []
    if isinstance(of, SetOf):
        now = values.decode(of, option.words)
        assert isinstance(now, frozenset)
        low, high = bounds(inner)
        members = [values.decode(inner, (word,)) for word in range(low, high + 1)]
        return [tuple(m for m in members if (m in now) != (m == other)) for other in members]
    (word,) = option.words
    words = [*sorted(set(_around(inner, word))), *[NONE] * isinstance(of, Optional)]
    return [values.decode(of, (other,)) for other in words if other != word]


def _around(of: Plain, word: int) -> Iterator[int]:
    if isinstance(of, Kind):
        yield from range(len(of))
        return
    # The ends of a plain Number are the machine's, and no designer's.
    yield from (end for end in of if abs(end) != limits.NUMBER)
    near = (0,) if word == NONE else (word - 1, word + 1)
    yield from (other for other in near if of.low <= other <= of.high)


def values_given(option: OptionValue, given: Data) -> list[Data]:
    """Commas part the values, but for a list or a set they part its items, as in `--set`."""
    if not isinstance(given, tuple):
        return [given]
    if isinstance(option.type, SetOf | ListOf):
        several = given and all(isinstance(item, tuple) for item in given)
        return list(given) if several else [given]
    return list(given)


def why_refused(found: Diagnostic) -> Text:
    """In the words of the rules, if they have some."""
    return found.because or Phrase(found.key, **found.facts)


def spelled(data: object) -> str:
    """A value as `--set` takes it."""
    if isinstance(data, frozenset):
        data = tuple(sorted(data, key=spelled))
    if isinstance(data, tuple):
        return f"[{','.join(map(spelled, data))}]"
    if isinstance(data, str):
        return data if data.isidentifier() and data not in values.CONSTANTS else values.quote(data)
    words = [word for word, value in values.CONSTANTS.items() if value is data]
    return words[0] if words else str(data)
