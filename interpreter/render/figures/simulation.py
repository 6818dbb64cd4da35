"""A simulation as text, as JSON and as CSV."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.analysis.simulation.estimates import Distribution, Share, bins
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.simulation.summary import Simulation, Skill
from ruleplay.diagnostics.record import counted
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

    def means(self) -> list[tuple[str, Distribution]]:
        """The length and the scores."""
        found = [("Turns", self.simulation.turns)] if self.simulation.turns else []
        return found + [(f"Score of {name}", spread) for name, spread in self.scores()]

    @property
    def if_finished(self) -> str:
        """What follows the name of a mean that leaves out unfinished games."""
        return ", if finished" if self.simulation.unfinished.count else ""

    @property
    def until_stopped(self) -> str:
        """What follows the name of a mean that counts only a part of some games."""
        return ", until it ended or was stopped" if self.simulation.unfinished.count else ""

    def cautions(self) -> Iterator[str]:
        """What keeps the figures from telling all."""
        limit = counted(self.match.max_turns, "turn")
        if self.simulation.unfinished.count:
            yield (
                f"An unfinished game was stopped after {limit}, and might yet have gone to "
                "anybody. Turns and scores leave it out, so they are not the means of the whole "
                "game. A higher --max-turns may tell more."
            )
        if self.skill and self.skill.unfinished.count:
            games = counted(self.skill.unfinished.count, "game")
            yield f"For skill, {games} stopped unfinished after {limit}, which counts as no win."
        doubts = {spread.doubt: spread.games for _, spread in self.means()}
        if "constant" in doubts:
            yield f"Where every game gave one value, {tables.exceptions(doubts['constant'])}."
        if "skewed" in doubts:
            yield tables.TOO_SKEWED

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
    if spread.doubt == "constant":  # Most such values cannot vary, and would only look uncertain.
        return str(spread.min), "", "the same in every game"
    places, (low, high) = decimals(spread.interval), spread.interval
    return (
        f"{spread.mean:z.{places}f}",
        f"{low:z.{places}f} to {high:z.{places}f}",
        f"sd {spread.sd:.{places}f}, median {spread.percentile(50)}, "
        f"from {spread.min} to {spread.max}{', too skewed' if spread.doubt else ''}",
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
    rows += [(name + report.if_finished, *mean_cells(spread)) for name, spread in report.means()]
    yield from aligned(rows, "<><<")
    if sum(share.count for _, share in report.outcomes()) > found.games:
        yield "Some wins were shared. Each counts for every winner, so the sum is over 100 %."
    yield from map(tables.paragraph, report.cautions())
    if report.skill:
        yield from _skill_lines(report, report.skill)
    if found.turns and found.turns.min < found.turns.max:
        yield f"\nLength in turns{report.if_finished}"
        yield from _histogram(found.turns)
    if found.events:
        yield f"\nEvents in a game{report.until_stopped}"
        yield from aligned([("", name, average(n)) for name, n in found.events.items()], "<<>")
    if found.landings:
        elsewhere = "--csv, --html and --json have every field"
        yield f"\nLandings in a game{report.until_stopped} ({elsewhere})"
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
            "unfinished": skill.unfinished.value,
            "random_wins": report.random_share,
        },
        "games_per_second": found.games_per_second,
        "players": report.players,
        "bots": match.lineups[0],
        "seed": match.seed,
    }


def _doubt(spread: Distribution) -> str | None:
    return "cut-off" if spread.cut_off else spread.doubt


def _spread(spread: Distribution | None) -> dict[str, object]:
    if spread is None:
        keys = "mean", "sd", "interval", "min", "median", "max"
        return {**dict.fromkeys(keys), "doubt": "cut-off", "counts": []}
    return {
        "mean": spread.mean,
        "sd": spread.sd,
        "interval": spread.interval,
        "doubt": _doubt(spread),
        "min": spread.min,
        "median": spread.percentile(50),
        "max": spread.max,
        "counts": list(spread.counts.items()),
    }


def spreadsheet(report: Report) -> bytes:
    """For `--csv`: one figure a row."""
    head = "measure", "name", "at", "value", "low", "high", "doubt"
    rows = ((*row, *[None] * (len(head) - len(row))) for row in _rows(report))
    return tables.csv_bytes([head, *rows])


def _rows(report: Report) -> Iterator[tuple[Cell, ...]]:
    found = report.simulation
    yield "games", None, None, found.games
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
        yield f"{measure}_mean", name, None, spread.mean, *spread.interval, _doubt(spread)
        yield f"{measure}_sd", name, None, spread.sd
        for value, games in spread.counts.items():
            yield f"{measure}_count", name, value, games
    cut = "cut-off" if found.unfinished.count else None
    for measure, means in (("event", found.events), ("landings", found.landings)):
        yield from ((measure, name, None, mean, None, None, cut) for name, mean in means.items())
