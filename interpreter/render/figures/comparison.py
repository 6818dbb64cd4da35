"""A comparison as text, as JSON and as CSV."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.analysis.simulation.comparison import Comparison, Figure, Measure
from ruleplay.analysis.simulation.matches import Match
from ruleplay.diagnostics.record import counted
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
_DOUBTS = {
    "constant": "the same in every game",
    "skewed": "too skewed",
    "cut-off": "some games unfinished",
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
    yield from map(tables.paragraph, _conclusions(report))
    yield from ("",) * bool(report.skipped)
    yield from (f"Not tried: {name}. {reason}" for name, reason in report.skipped)


def _rows(names: list[str], figures: list[Figure | None], scale: int) -> Iterator[tuple[str, ...]]:
    intervals = [interval for figure in figures if figure and (interval := _shown(figure))]
    places = min(3, max((decimals((scale * a, scale * b)) for a, b in intervals), default=1))
    for place, (name, figure) in enumerate(zip(names, figures, strict=True)):
        if figure is None:
            yield f"  {name}", "-"
            continue
        row = f"  {name}", f"{scale * figure.value:z.{places}f}"
        marks = [_DOUBTS[figure.doubt]] if figure.doubt else []
        if not figure.interval:
            yield *row, "unknown" if place and marks else "", "", *marks
            continue
        ends = [scale * end for end in _shown(figure) or ()]
        is_clear = ends and not figure.may_be_noise
        own = max(places, decimals((ends[0], ends[1]))) if is_clear else places
        marks += ["may be noise"] * (figure.may_be_noise and figure.doubt in (None, "skewed"))
        yield (
            *row,
            "unknown" if figure.difference is None else f"{scale * figure.difference:+z.{own}f}",
            " to ".join(f"{end:+.{own}f}" for end in ends),
            ", ".join(marks),
        )


def _shown(figure: Figure) -> tuple[float, float] | None:
    """Most differences that never vary cannot, and their wide interval would only puzzle."""
    return None if figure.doubt == "constant" else figure.interval


def _conclusions(report: Report) -> Iterator[str]:
    count = report.comparison.comparisons
    allowing = f", allowing for {count} comparisons" if count > 1 else ""
    yield f"Differences are from the first row. The intervals hold at 95 %{allowing}."
    rows = report.comparison.figures.values()
    doubts = {figure.doubt for row in rows for figure in row if figure}
    if "constant" in doubts:
        yield f"Where every game gave the same difference, {tables.exceptions(report.games)}."
    if "skewed" in doubts:
        yield tables.TOO_SKEWED
    if report.comparison.is_cut_off:
        limit = counted(report.matches[0].max_turns, "turn")
        yield (
            f"Some games were stopped unfinished after {limit}. Turns and scores leave them out, "
            "and so cannot be compared. The other intervals hold however those games would have "
            "ended. A higher --max-turns may tell more."
        )
    groups: dict[str, list[str]] = {}
    for place, name in list(enumerate(report.names))[1:]:
        groups.setdefault(_verdict(report, place), []).append(name)
    yield from (f"{verdict}: {'; '.join(names)}." for verdict, names in sorted(groups.items()))


def _verdict(report: Report, place: int) -> str:
    figures = [figure for _, figure in report.figures(place)]
    if not all(figure.may_be_noise for figure in figures):
        return "A clear difference"
    if any(figure.doubt == "cut-off" for figure in figures):
        return "No clear difference as far as the games were played"
    if any(figure.doubt == "constant" and figure.difference for figure in figures):
        return "A difference in every game, though a rare game could outweigh it"
    if report.comparison.changed[place].count:
        return "No clear difference in so many games"
    return "Every game came out the same"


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
    rows: list[tuple[Cell, ...]] = [
        ("rules", "measure", "name", "value", "difference", "low", "high", "noise", "doubt")
    ]
    for place, (name, match) in enumerate(zip(report.names, report.matches, strict=True)):
        for measure, figure in report.figures(place):
            player = None if measure.seat is None else match.game.players[measure.seat]
            noise = {True: "yes", False: "no", None: None}[_noise(figure)]
            ends = figure.interval or (None, None)
            cells = figure.value, figure.difference, *ends, noise, figure.doubt
            rows.append((name, measure.name, player, *cells))
    return tables.csv_bytes(rows)


def _noise(figure: Figure) -> bool | None:
    return figure.may_be_noise if figure.interval else None
