"""A comparison as text, as JSON and as CSV."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.analysis.comparison import Comparison, Figure, Measure
from ruleplay.analysis.matches import Match
from ruleplay.language.diagnostics import counted
from ruleplay.render.columns import aligned
from ruleplay.render.figures import tables
from ruleplay.render.figures.tables import Cell, decimals

_HEADINGS = {
    "turns": "Turns",
    "wins": "{} wins, %",
    "draws": "Draws, %",
    "losses": "Lost, %",
    "unfinished": "Unfinished, %",
    "score": "Score of {}",
    "skill": "mcts beats random, %",
}


class Report(NamedTuple):
    """All that `compare` has to tell. Lists have an entry for each set of rules."""

    names: list[str]
    matches: list[Match]
    games: int
    skill_games: int
    comparison: Comparison
    skipped: list[tuple[str, str]]

    def figures(self, place: int) -> list[tuple[Measure, Figure]]:
        """Of one set of rules."""
        found = self.comparison.figures.items()
        return [(measure, figure) for measure, row in found if (figure := row[place])]


def lines(report: Report) -> Iterator[str]:
    """For a terminal."""
    first = report.matches[0]
    skill = f", and {report.skill_games:,} for skill" if report.skill_games else ""
    yield f"{first.game.title}: {counted(report.games, 'game')} under each set of rules{skill}"
    yield ", ".join(tables.conditions(first))
    players = max((match.game.players for match in report.matches), key=len)
    rows: list[tuple[str, ...]] = []
    for measure, figures in report.comparison.figures.items():
        heading = _HEADINGS[measure.name].format(players[measure.seat or 0])
        rows += [(), (heading, "", "difference", "interval", "")]
        rows += _rows(report.names, figures, 100 if measure.is_share else 1)
    yield from aligned(rows, "<>><<")
    for sentence in _conclusions(report):
        yield "\n" + textwrap.fill(sentence, 96, break_on_hyphens=False, break_long_words=False)
    yield from ("",) * bool(report.skipped)
    yield from (f"Not tried: {name}. {reason}" for name, reason in report.skipped)


def _rows(names: list[str], figures: list[Figure | None], scale: int) -> Iterator[tuple[str, ...]]:
    intervals = [figure.interval for figure in figures if figure and figure.interval]
    places = min(3, max((decimals((scale * a, scale * b)) for a, b in intervals), default=1))
    for name, figure in zip(names, figures, strict=True):
        if figure is None:
            yield f"  {name}", "-"
            continue
        row = f"  {name}", f"{scale * figure.value:z.{places}f}"
        if figure.difference is None:
            yield row
            continue
        ends = [scale * end for end in figure.interval or ()]
        own = places if figure.may_be_noise else max(places, decimals((ends[0], ends[1])))
        yield (
            *row,
            f"{scale * figure.difference:+z.{own}f}",
            " to ".join(f"{end:+.{own}f}" for end in ends) or "unknown",
            "may be noise" * figure.may_be_noise,
        )


def _conclusions(report: Report) -> Iterator[str]:
    count = report.comparison.comparisons
    allowing = f", allowing for {count} comparisons" if count > 1 else ""
    yield f"Differences are from the first row. The intervals hold at 95 %{allowing}."
    groups: dict[str, list[str]] = {}
    for place, name in list(enumerate(report.names))[1:]:
        if not all(figure.may_be_noise for _, figure in report.figures(place)):
            verdict = "A clear difference"
        elif report.comparison.changed[place].count:
            verdict = "No clear difference in so many games"
        else:
            verdict = "Every game came out the same"
        groups.setdefault(verdict, []).append(name)
    yield from (f"{verdict}: {'; '.join(names)}." for verdict, names in sorted(groups.items()))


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
                        "value": figure.value,
                        "difference": figure.difference,
                        "interval": figure.interval,
                        "noise": _noise(figure),
                    }
                    for measure, figure in report.figures(place)
                ],
            }
            for place, name in enumerate(report.names)
        ],
        "skipped": [{"name": name, "reason": reason} for name, reason in report.skipped],
    }


def spreadsheet(report: Report) -> bytes:
    """For `--csv`: one figure a row."""
    rows: list[tuple[Cell, ...]] = [
        ("rules", "measure", "name", "value", "difference", "low", "high", "noise")
    ]
    for place, (name, match) in enumerate(zip(report.names, report.matches, strict=True)):
        for measure, figure in report.figures(place):
            player = None if measure.seat is None else match.game.players[measure.seat]
            noise = {True: "yes", False: "no", None: None}[_noise(figure)]
            ends = figure.interval or (None, None)
            rows.append((name, measure.name, player, figure.value, figure.difference, *ends, noise))
    return tables.csv_bytes(rows)


def _noise(figure: Figure) -> bool | None:
    return None if figure.difference is None else figure.may_be_noise
