"""What `tune` has found, as text and as JSON."""

from collections.abc import Iterator, Mapping

from ruleplay.analysis.balance.watching import pace_of
from ruleplay.analysis.tuning.tune import PassedOver, Tuning, wishes_in_words
from ruleplay.analysis.tuning.wishes import Figure, Reading
from ruleplay.analysis.variations import spelled
from ruleplay.diagnostics.words import Phrase, decimal, joined, listing, number, say
from ruleplay.model.values import Data, plain_values
from ruleplay.render.columns import aligned
from ruleplay.render.figures import tables

_MOST_REASONS, _MOST_EXAMPLES = 5, 3


def lines(tuning: Tuning) -> Iterator[str]:
    """For a terminal."""
    yield say("tuning/title", title=tuning.match.game.title)
    yield ", ".join(tables.conditions(tuning.match))
    yield tables.paragraph(say("tuning/wishes", wishes=wishes_in_words(tuning.wishes)))
    yield tables.paragraph(say(verdict(tuning)))
    if tuning.changes:
        yield from ("", *aligned(changes(tuning), "<<"))
    yield from ("", *aligned([*rows(tuning)], "<>>><<"))
    yield tables.paragraph(joined(notes(tuning)))
    yield from map(tables.paragraph, passed_over(tuning.passed_over))


def changes(tuning: Tuning) -> list[tuple[str, str]]:
    """Each new value, and the old."""
    before, now = tuning.space.options, tuning.game.compiled.options
    return [
        (f"  {name} = {now[name].text}", say("tuned/instead", value=before[name].text))
        for name in tuning.changes
    ]


def notes(tuning: Tuning) -> Iterator[Phrase]:
    """How far the search went, and how sure its result is."""
    game, wishes, after = tuning.match.game, tuning.wishes, tuning.after
    yield Phrase("tuning/confirmed", count=after.games)
    if tuning.met and not after.is_clearly_met:
        yield Phrase("tuning/close-call")
    if wishes.minutes and pace_of(game, wishes.pace)[1]:
        yield Phrase("tuning/guessed-pace", **pace_of(game)[0]._asdict())
    if tuning.changes or not tuning.met:
        key = "tuning/tried-all" if tuning.tried == tuning.settings else "tuning/tried"
        yield Phrase(key, tried=tuning.tried, settings=_amount(tuning.settings))
    if tuning.tried < tuning.settings and not tuning.is_smallest:
        yield Phrase("tuning/maybe-smaller" if tuning.met else "tuning/maybe-others")
    if not tuning.met and (ranges := _ranges(tuning)):
        yield Phrase("tuning/ranges", ranges=ranges)


def verdict(tuning: Tuning) -> str:
    """The key of its sentence."""
    if not tuning.met:
        return "tuning/nearest" if tuning.changes else "tuning/none-nearer"
    if not tuning.changes:
        return "tuning/as-they-are"
    return "tuning/smallest" if tuning.is_smallest else "tuning/smallest-found"


def _amount(count: int) -> str:
    return number(count) if count < 10**12 else say("tuning/countless")


def rows(tuning: Tuning) -> Iterator[tuple[str, ...]]:
    """The figures before and after, with the headings first."""
    before = _by_name(tuning.before) if tuning.changes else {}
    headings = ["before", "after"] if tuning.changes else ["", "value"]
    yield "", *(one and say(f"tuning/{one}") for one in [*headings, "interval", "wish"])
    after = _by_name(tuning.after)
    for key, figure in (after | before | after).items():
        old, new = (_shown(one[key].value, figure) if key in one else "" for one in (before, after))
        row = say(f"tuning/measure/{figure.measure}", name=figure.name), old
        if key not in after:
            yield *row, _shown(0, figure) if figure.is_share else ""
            continue
        interval, wish = (
            tables.between(*(_shown(end, figure) for end in ends)) if ends else ""
            for ends in (figure.interval, figure.wish)
        )
        yield *row, new, interval, wish, "" if figure.met else say("tuning/missed")


def _by_name(reading: Reading | None) -> dict[tuple[str, str | None], Figure]:
    return {(one.measure, one.name): one for one in reading.figures} if reading else {}


def _shown(value: float, figure: Figure) -> str:
    return decimal(100 * value, ".1f") if figure.is_share else number(value, 2)


def _ranges(tuning: Tuning) -> list[str]:
    """Those that `tune` has chosen itself."""
    found = {}
    for axis in tuning.space.axes:
        if axis.name in tuning.space.unbounded:
            low, *_, high = (value for value in axis.values if value is not None)
            found[axis.name] = say("tuning/range", name=axis.name, low=low, high=high)
    return [*found.values()]


def passed_over(settings: tuple[PassedOver, ...]) -> Iterator[str]:
    """Those with one reason share a line."""
    groups: dict[tuple[bool, object], list[PassedOver]] = {}
    for one in settings:
        reason = one.reason.key if isinstance(one.reason, Phrase) else one.reason
        groups.setdefault((one.broken_game is not None, reason), []).append(one)
    for (breaks, _), group in [*groups.items()][:_MOST_REASONS]:
        names = [_named(one.changes) for one in group[:_MOST_EXAMPLES]]
        if len(group) > len(names):
            names.append(say("list/more", count=len(group) - len(names)))
        key = "tuning/broken" if breaks else "tuning/refused"
        yield say(key, names=listing(names), reason=group[0].reason)
    if rest := sum(map(len, [*groups.values()][_MOST_REASONS:])):
        yield say("tuning/more-passed-over", count=rest)


def _named(changes: Mapping[str, Data]) -> str:
    named = " ".join(f"{name}={spelled(value)}" for name, value in changes.items())
    return named or say("tuning/unchanged")


def document(tuning: Tuning) -> dict[str, object]:
    """For `--json`."""
    return {
        "met": tuning.met,
        "options": plain_values(tuning.options),
        "changes": plain_values(tuning.changes),
        "close_call": tuning.met and not tuning.after.is_clearly_met,
        "smallest": tuning.is_smallest,
        "tried": tuning.tried,
        "settings": tuning.settings,
        "seed": tuning.match.seed,
        "players": tuning.game.players,
        "bots": tuning.match.lineups[0],
        "before": tuning.before and _reading(tuning.before),
        "after": _reading(tuning.after),
        "passed_over": [
            {
                "changes": plain_values(one.changes),
                "reason": str(one.reason),
                "broken_game": one.broken_game,
            }
            for one in tuning.passed_over
        ],
    }


def _reading(reading: Reading) -> dict[str, object]:
    keys = "measure", "name", "value", "interval", "wish", "met"
    figures = [{key: getattr(figure, key) for key in keys} for figure in reading.figures]
    return {"games": reading.games, "figures": figures}
