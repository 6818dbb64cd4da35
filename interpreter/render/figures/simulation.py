"""A simulation as text, as JSON and as CSV."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.analysis.estimates import Distribution, Share, bins
from ruleplay.analysis.matches import Match
from ruleplay.analysis.simulation import Simulation, Skill
from ruleplay.language.diagnostics import counted
from ruleplay.render.columns import aligned
from ruleplay.render.figures import tables
from ruleplay.render.figures.tables import Cell, average, decimals

_BARS, _BAR_WIDTH = 12, 40
_FIELDS_SHOWN = 5


class Report(NamedTuple):
    """All that `simulate` has to tell."""

    match: Match
    simulation: Simulation
    skill: Skill | None

    @property
    def players(self) -> tuple[str, ...]:
        """By seat."""
        return self.match.game.players

    def outcomes(self) -> list[tuple[str, Share]]:
        """The wins of each seat, and any other way in which games ended."""
        found = self.simulation
        wins = [(f"{name} wins", won) for name, won in zip(self.players, found.wins, strict=True)]
        others = {"Draw": found.draws, "Lost": found.losses, "Unfinished": found.unfinished}
        return wins + [(label, share) for label, share in others.items() if share.count]

    def scores(self) -> list[tuple[str, Distribution]]:
        """By player."""
        return list(zip(self.players, self.simulation.scores or (), strict=False))

    def skill_rows(self) -> list[tuple[str, Share]]:
        """Over all seats, then in each."""
        if not self.skill:
            return []
        seats = zip(self.players, self.skill.by_seat, strict=True)
        rows = [(f"as {name}", share) for name, share in seats if len(self.players) > 1]
        return [(f"{self.skill.bot} wins", self.skill.wins), *rows]

    @property
    def random_share(self) -> float | None:
        """What a player without skill wins over all seats, if these games show that."""
        if set(self.match.lineups[0]) != {"random"}:
            return None
        return sum(map(float, self.simulation.wins)) / len(self.players)


def share_cells(share: Share) -> tuple[str, str]:
    """A share and its interval, in percent."""
    low, high = (100 * end for end in share.interval)
    places = decimals((low, high))
    return f"{100 * share.value:.{places}f} %", f"{low:.{places}f} to {high:.{places}f} %"


def mean_cells(spread: Distribution) -> tuple[str, str, str]:
    """A mean, its interval, and how the games spread round it."""
    places, interval = decimals(spread.interval), spread.interval
    return (
        f"{spread.mean:z.{places}f}",
        f"{interval[0]:z.{places}f} to {interval[1]:z.{places}f}" if interval else "",
        f"sd {spread.sd:.{places}f}, median {spread.percentile(50)}, "
        f"from {spread.min} to {spread.max}",
    )


def span_of(first: int, last: int) -> str:
    """A bin of a histogram."""
    return str(first) if first == last else f"{first} to {last}"


def lines(report: Report) -> Iterator[str]:
    """For a terminal."""
    found = report.simulation
    yield f"{report.match.game.title}: {counted(found.games, 'game')}"
    yield ", ".join(tables.conditions(report.match)) + "\n"
    rows: list[tuple[str, ...]] = [("", "", "95 % interval", "")]
    rows += [(label, *share_cells(share)) for label, share in report.outcomes()]
    rows += [("Turns", *mean_cells(found.turns))] if found.turns else []
    rows += [(f"Score of {name}", *mean_cells(spread)) for name, spread in report.scores()]
    yield from aligned(rows, "<><<")
    if sum(share.count for _, share in report.outcomes()) > found.games:
        yield "Some wins were shared. Each counts for every winner, so the sum is over 100 %."
    if found.unfinished.count:
        yield f"An unfinished game was stopped after {counted(report.match.max_turns, 'turn')}."
    if report.skill:
        yield from _skill_lines(report, report.skill)
    if found.turns and found.turns.min < found.turns.max:
        yield "\nLength in turns"
        yield from _histogram(found.turns)
    if found.events:
        yield "\nEvents in a game"
        yield from aligned([("", name, average(n)) for name, n in found.events.items()], "<<>")
    if found.landings:
        yield "\nLandings in a game (--csv, --html and --json have every field)"
        ranked = sorted(found.landings.items(), key=lambda item: -item[1])
        ends = {"most": ranked[:_FIELDS_SHOWN], "fewest": ranked[_FIELDS_SHOWN:][::-1]}
        for label, items in ends.items():
            if items:
                said = (f"{name} ({average(count)})" for name, count in items[:_FIELDS_SHOWN])
                yield f"  {label + ':':7} {', '.join(said)}"
    yield f"\n{found.games_per_second:,.{0 if found.games_per_second >= 10 else 2}f} games a second"


def _skill_lines(report: Report, skill: Skill) -> Iterator[str]:
    games = counted(skill.wins.games, "game")
    yield f"\nSkill: {skill.bot} against random, over all seats, in {games}"
    rows = [("", label, *share_cells(share)) for label, share in report.skill_rows()]
    if report.random_share is not None:
        rows.append(("", "random would win", f"{100 * report.random_share:.1f} %", ""))
    yield from aligned(rows, "<<><")


def _histogram(spread: Distribution) -> Iterator[str]:
    found = bins(spread, _BARS, spread.min, spread.max)
    most, rows = max(games for _, _, games in found), []
    for first, last, games in found:
        share = f"{100 * games / spread.games:.1f} %"
        share = "<0.1 %" if games and share == "0.0 %" else share
        label = span_of(max(first, spread.min), min(last, spread.max))
        rows.append(("", label, share, "#" * round(_BAR_WIDTH * games / most)))
    return aligned(rows, "<>><")


def document(report: Report) -> dict[str, object]:
    """For `--json`."""
    found, match, skill = report.simulation, report.match, report.skill
    others = {"draws": found.draws, "losses": found.losses, "unfinished": found.unfinished}
    return {
        "games": found.games,
        "wins": [share.value for share in found.wins],
        **{name: share.value for name, share in others.items()},
        "intervals": {
            "wins": [share.interval for share in found.wins],
            **{name: share.interval for name, share in others.items()},
        },
        "turns": _spread(found.turns),
        "scores": found.scores and list(map(_spread, found.scores)),
        "events": found.events,
        "landings": found.landings,
        "skill": skill
        and {
            "bot": skill.bot,
            "games": skill.wins.games,
            "wins": skill.wins.value,
            "interval": skill.wins.interval,
            "by_seat": [share.value for share in skill.by_seat],
            "random_wins": report.random_share,
        },
        "games_per_second": found.games_per_second,
        "players": report.players,
        "bots": match.lineups[0],
        "seed": match.seed,
    }


def _spread(spread: Distribution | None) -> dict[str, object]:
    if spread is None:
        return {**dict.fromkeys(("mean", "sd", "interval", "min", "median", "max")), "counts": []}
    return {
        "mean": spread.mean,
        "sd": spread.sd,
        "interval": spread.interval,
        "min": spread.min,
        "median": spread.percentile(50),
        "max": spread.max,
        "counts": list(spread.counts.items()),
    }


def spreadsheet(report: Report) -> bytes:
    """For `--csv`: one figure a row."""
    return tables.csv_bytes([("measure", "name", "at", "value", "low", "high"), *_rows(report)])


def _rows(report: Report) -> Iterator[tuple[Cell, ...]]:
    found = report.simulation
    yield "games", None, None, found.games, None, None
    shares = [("wins", name, won) for name, won in zip(report.players, found.wins, strict=True)]
    shares += [("draws", "", found.draws), ("losses", "", found.losses)]
    shares.append(("unfinished", "", found.unfinished))
    if report.skill:
        seats = zip(report.players, report.skill.by_seat, strict=True)
        shares += [("skill", "", report.skill.wins), *(("skill", *seat) for seat in seats)]
    for measure, name, share in shares:
        yield measure, name, None, share.value, *share.interval
    spreads = [("turns", "", found.turns)] if found.turns else []
    for measure, name, spread in spreads + [("score", *score) for score in report.scores()]:
        yield f"{measure}_mean", name, None, spread.mean, *(spread.interval or (None, None))
        yield f"{measure}_sd", name, None, spread.sd, None, None
        for value, games in spread.counts.items():
            yield f"{measure}_count", name, value, games, None, None
    for measure, means in (("event", found.events), ("landings", found.landings)):
        yield from ((measure, name, None, mean, None, None) for name, mean in means.items())
