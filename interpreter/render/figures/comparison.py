"""A comparison as text, as JSON and as CSV."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.analysis.simulation.comparison import Comparison, Figure, Measure
from ruleplay.analysis.simulation.estimates import Doubt
from ruleplay.analysis.simulation.matches import Match
from ruleplay.diagnostics.words import Text, decimal, say
from ruleplay.render.columns import aligned
from ruleplay.render.figures import tables
from ruleplay.render.figures.tables import Cell, decimals, term


class Report(NamedTuple):
    """All that `compare` has to tell. Lists have an entry for each set of rules."""

    names: list[str]
    matches: list[Match]
    games: int
    skill_games: int
    comparison: Comparison
    skipped: list[tuple[str, Text]]

    def figures(self, place: int) -> list[tuple[Measure, Figure]]:
        """Of one set of rules."""
        found = self.comparison.figures.items()
        return [(measure, figure) for measure, row in found if (figure := row[place])]


def lines(report: Report) -> Iterator[str]:
    """For a terminal."""
    first = report.matches[0]
    key = "comparison/title-with-skill" if report.skill_games else "comparison/title"
    yield say(key, title=first.game.title, count=report.games, skill=report.skill_games)
    yield ", ".join(tables.conditions(first))
    yield from aligned([row for table in measures(report) for row in ((), *table)], "<>><<")
    yield from map(tables.paragraph, [*cautions(report), *conclusions(report)])
    yield from ("",) * bool(report.skipped)
    yield from (
        say("comparison/not-tried", name=name, reason=reason) for name, reason in report.skipped
    )


def measures(report: Report) -> Iterator[list[tuple[str, ...]]]:
    """A table for each, with its headings first."""
    players = max((match.game.players for match in report.matches), key=len)
    for measure, figures in report.comparison.figures.items():
        heading = say(f"measure/{measure.name}", name=measure.team or players[measure.seat or 0])
        heads = heading, "", say("comparison/difference"), say("comparison/interval"), ""
        yield [heads, *_rows(report.names, figures, 100 if measure.is_share else 1)]


def _rows(names: list[str], figures: list[Figure | None], scale: int) -> Iterator[tuple[str, ...]]:
    intervals = [interval for figure in figures if figure and (interval := _shown(figure))]
    places = min(3, max((decimals((scale * a, scale * b)) for a, b in intervals), default=1))
    unknown = say("figures/unknown")
    for place, (name, figure) in enumerate(zip(names, figures, strict=True)):
        if figure is None:
            yield f"  {name}", "-"
            continue
        row = f"  {name}", decimal(scale * figure.value, f"z.{places}f")
        marks = [say(f"doubt/{figure.doubt}")] if figure.doubt else []
        if not figure.interval:
            yield *row, unknown if place and marks else "", "", *marks
            continue
        ends = [scale * end for end in _shown(figure) or ()]
        is_clear = ends and not figure.may_be_noise
        own = max(places, decimals((ends[0], ends[1]))) if is_clear else places
        if figure.may_be_noise and figure.doubt in (None, Doubt.SKEWED):
            marks.append(say("doubt/noise"))
        yield (
            *row,
            unknown
            if figure.difference is None
            else decimal(scale * figure.difference, f"+z.{own}f"),
            tables.between(*(decimal(end, f"+.{own}f") for end in ends)) if ends else "",
            ", ".join(marks),
        )


def _shown(figure: Figure) -> tuple[float, float] | None:
    """Most differences that never vary cannot, and their wide interval would only puzzle."""
    return None if figure.doubt is Doubt.CONSTANT else figure.interval


def cautions(report: Report) -> Iterator[str]:
    """How to read the tables."""
    count = report.comparison.comparisons
    yield say("comparison/several" if count > 1 else "comparison/single", comparisons=count)
    rows = report.comparison.figures.values()
    doubts = {figure.doubt for row in rows for figure in row if figure}
    if Doubt.CONSTANT in doubts:
        yield say("caution/same-difference", percent=tables.exceptions(report.games))
    if Doubt.SKEWED in doubts:
        yield say("caution/skewed")
    if report.comparison.is_cut_off:
        yield say("caution/compared-unfinished", count=report.matches[0].max_turns)


def conclusions(report: Report) -> Iterator[str]:
    """Which rules make a difference."""
    groups: dict[str, list[str]] = {}
    for place, name in list(enumerate(report.names))[1:]:
        groups.setdefault(_verdict(report, place), []).append(name)
    yield from sorted(say(verdict, names="; ".join(names)) for verdict, names in groups.items())


def _verdict(report: Report, place: int) -> str:
    figures = [figure for _, figure in report.figures(place)]
    if not all(figure.may_be_noise for figure in figures):
        return "comparison/clear"
    if any(figure.doubt is Doubt.CUT_OFF for figure in figures):
        return "comparison/unclear-so-far"
    if any(figure.doubt is Doubt.CONSTANT and figure.difference for figure in figures):
        return "comparison/every-game"
    return "comparison/unclear" if report.comparison.changed[place].count else "comparison/same"


def document(report: Report) -> dict[str, object]:
    """For `--json`."""
    return {
        "games": report.games,
        "skill_games": report.skill_games,
        "seed": report.matches[0].seed,
        "comparisons": report.comparison.comparisons,
        "rules": [
            {
                "name": name,
                "changed": report.comparison.changed[place].value,
                "figures": [
                    {
                        "measure": measure.name,
                        "seat": measure.seat,
                        "team": measure.team,
                        "value": figure.value,
                        "difference": figure.difference,
                        "interval": figure.interval,
                        "noise": _noise(figure),
                        "doubt": figure.doubt,
                    }
                    for measure, figure in report.figures(place)
                ],
            }
            for place, name in enumerate(report.names)
        ],
        "skipped": [{"name": name, "reason": str(reason)} for name, reason in report.skipped],
    }


def spreadsheet(report: Report) -> bytes:
    """For `--csv`: one figure a row."""
    head = "rules", "measure", "name", "value", "difference", "low", "high", "noise", "doubt"
    rows: list[tuple[Cell, ...]] = [tuple(map(term, head))]
    for place, (name, match) in enumerate(zip(report.names, report.matches, strict=True)):
        for measure, figure in report.figures(place):
            player = measure.team if measure.seat is None else match.game.players[measure.seat]
            noise = {True: "yes", False: "no", None: None}[_noise(figure)]
            ends = figure.interval or (None, None)
            cells = figure.value, figure.difference, *ends, term(noise), figure.doubt
            rows.append((name, term(measure.name), player, *cells))
    return tables.csv_bytes(rows)


def _noise(figure: Figure) -> bool | None:
    return figure.may_be_noise if figure.interval else None
