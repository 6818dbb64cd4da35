"""A simulation as text, as JSON and as CSV."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ruleplay.analysis.simulation.estimates import Distribution, Doubt, Share, bins
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.simulation.summary import Simulation, Skill
from ruleplay.diagnostics.words import Phrase, decimal, number, say
from ruleplay.render.columns import aligned
from ruleplay.render.figures import tables
from ruleplay.render.figures.tables import Cell, average, decimals, percent, term
from ruleplay.render.figures.viewpoint import Knowing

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

    @property
    def knowing(self) -> Knowing:
        """Whose view the games take."""
        viewpoint = self.match.viewpoint
        return Knowing(self.match.start, viewpoint.seat if viewpoint else None)

    def outcomes(self) -> list[tuple[str, Share]]:
        """The wins of each seat, and any other way in which games ended."""
        found = self.simulation
        seats = zip(self.players, found.wins, strict=True)
        wins = [(say("figures/wins", name=name), won) for name, won in seats]
        return wins + [(say(f"figures/{key}"), s) for key, s in _not_won(found).items() if s.count]

    def name(self, name: object) -> str:
        """Of an event, a field or a team."""
        return self.match.game.compiled.words.shown(name)

    def team_wins(self) -> list[tuple[str, Share]]:
        """By team."""
        found = self.simulation.team_wins.items()
        return [(say("figures/team-wins", name=self.name(team)), won) for team, won in found]

    def bot_wins(self) -> list[tuple[str, Share]]:
        """By bot, if they took the seats in turn."""
        found = self.simulation.by_bot.items()
        seats = self.match.lineups[0].count
        return [(say("simulation/bot-wins", name=bot, count=seats(bot)), won) for bot, won in found]

    def sole_and_shared(self) -> list[tuple[str, Share, Share]]:
        """By player, if there are wins of both sorts."""
        sole, shared = self.simulation.sole_wins, self.simulation.shared_wins
        if all(any(share.count for share in shares) for shares in (sole, shared)):
            return list(zip(self.players, sole, shared, strict=True))
        return []

    def places(self) -> list[tuple[str, tuple[Share, ...]]]:
        """By player, if they can say more than the wins."""
        found = list(zip(self.players, self.simulation.places, strict=True))
        taken = any(share.count for _, shares in found for share in shares)
        return found if taken and self.match.game.compiled.scoring.tells_places else []

    def scores(self) -> list[tuple[str, Distribution]]:
        """By player."""
        return list(zip(self.players, self.simulation.scores or (), strict=False))

    def skill_rows(self) -> list[tuple[str, Share]]:
        """Over all seats, then in each."""
        if not self.skill:
            return []
        seats = zip(self.players, self.skill.by_seat, strict=True)
        rows = [(say("simulation/as", name=name), share) for name, share in seats]
        overall = say("figures/wins", name=self.skill.bot), self.skill.wins
        return [overall, *rows] if len(rows) > 1 else [overall]

    def means(self) -> list[tuple[str, Distribution]]:
        """The length and the scores."""
        found = [(say("measure/turns"), self.simulation.turns)] if self.simulation.turns else []
        return found + [(say("measure/score", name=name), spread) for name, spread in self.scores()]

    def if_finished(self, name: str) -> str:
        """The name of a mean that leaves out unfinished games."""
        return (
            say("simulation/if-finished", name=name) if self.simulation.unfinished.count else name
        )

    @property
    def in_a_game(self) -> str:
        """Over what a mean count is taken."""
        cut_off = self.simulation.unfinished.count
        return say("simulation/until-stopped" if cut_off else "simulation/in-a-game")

    def cautions(self) -> Iterator[str]:
        """What keeps the figures from telling all."""
        limit = self.match.max_turns
        yield from self.knowing.notes()
        if self.simulation.unfinished.count:
            yield say("caution/unfinished", count=limit)
        if self.skill and self.skill.unfinished.count:
            games = Phrase("figures/games", count=self.skill.unfinished.count)
            yield say("caution/skill-unfinished", games=games, count=limit)
        doubts = {spread.doubt: spread.games for _, spread in self.means()}
        if Doubt.CONSTANT in doubts:
            yield say("caution/same-value", percent=tables.exceptions(doubts[Doubt.CONSTANT]))
        if Doubt.SKEWED in doubts:
            yield say("caution/skewed")

    @property
    def random_share(self) -> float | None:
        """What a player without skill wins over all seats, if these games show that."""
        if set(self.match.lineups[0]) != {"random"}:
            return None
        return sum(map(float, self.simulation.wins)) / len(self.players)


def _won(found: Simulation) -> dict[str, tuple[Share, ...]]:
    return {"wins": found.wins, "sole_wins": found.sole_wins, "shared_wins": found.shared_wins}


def _not_won(found: Simulation) -> dict[str, Share]:
    return {"draws": found.draws, "losses": found.losses, "unfinished": found.unfinished}


def share_cells(share: Share) -> tuple[str, str]:
    """A share and its interval, in percent."""
    low, high = (100 * end for end in share.interval)
    places = decimals((low, high))
    interval = tables.between(decimal(low, f".{places}f"), decimal(high, f".{places}f"))
    return percent(share.value, places), say("figures/percent", number=interval)


def mean_cells(spread: Distribution) -> tuple[str, str, str]:
    """A mean, its interval, and how the games spread round it."""
    # Most such values cannot vary, and would only look uncertain.
    if spread.doubt is Doubt.CONSTANT:
        return str(spread.min), "", say("doubt/constant")
    places = decimals(spread.interval)
    mean, low, high, sd = (
        decimal(n, f"z.{places}f") for n in (spread.mean, *spread.interval, spread.sd)
    )
    rest = say(
        "simulation/spread", sd=sd, median=spread.percentile(50), min=spread.min, max=spread.max
    )
    return (
        mean,
        tables.between(low, high),
        f"{rest}, {say('doubt/skewed')}" if spread.doubt else rest,
    )


def span_of(first: int, last: int) -> str:
    """A bin of a histogram."""
    return str(first) if first == last else tables.between(first, last)


def lines(report: Report) -> Iterator[str]:
    """For a terminal."""
    found = report.simulation
    yield say("simulation/title", title=report.match.game.title, count=found.games)
    yield ", ".join(tables.conditions(report.match)) + "\n"
    rows: list[tuple[str, ...]] = [("", "", say("simulation/interval"), "")]
    rows += [
        (label, *share_cells(share)) for label, share in report.bot_wins() + report.team_wins()
    ]
    parts = [
        say("simulation/sole-and-shared", sole=percent(sole.value), shared=percent(shared.value))
        for _, sole, shared in report.sole_and_shared()
    ]
    for seat, (label, share) in enumerate(report.outcomes()):
        rows.append((label, *share_cells(share), *parts[seat : seat + 1]))
    rows += [(report.if_finished(name), *mean_cells(spread)) for name, spread in report.means()]
    yield from aligned(rows, "<><<")
    if sum(share.count for _, share in report.outcomes()) > found.games:
        yield say("caution/shared-wins")
    yield from map(tables.paragraph, report.cautions())
    if places := report.places():
        heads = [say("simulation/place", place=seat + 1) for seat in range(len(places))]
        rows = [(f"  {name}", *(percent(one.value) for one in row)) for name, row in places]
        yield ""
        yield from aligned([(say("simulation/places"), *heads), *rows], "<" + ">" * len(heads))
    if report.skill:
        yield from _skill_lines(report, report.skill)
    if found.turns and found.turns.min < found.turns.max:
        yield "\n" + report.if_finished(say("simulation/length"))
        yield from _histogram(found.turns)
    if found.events:
        yield "\n" + say("simulation/events", in_a_game=report.in_a_game)
        yield from aligned(
            [("", report.name(name), average(n)) for name, n in found.events.items()], "<<>"
        )
    if found.landings:
        yield "\n" + say("simulation/landings", in_a_game=report.in_a_game)
        ranked = sorted(found.landings.items(), key=lambda item: -item[1])
        if (board := report.match.game.compiled.board) and board.tiles:
            # Most places of a board that grows never come to be.
            ranked = [(name, count) for name, count in ranked if count]
        ends = {"most": ranked[:_FIELDS_SHOWN], "fewest": ranked[_FIELDS_SHOWN:][::-1]}
        wide = max(len(say(f"simulation/{end}")) for end in ends)
        for end, items in ends.items():
            if items:
                said = (
                    f"{report.name(name)} ({average(count)})"
                    for name, count in items[:_FIELDS_SHOWN]
                )
                yield f"  {Phrase(f'simulation/{end}'):{wide}} {', '.join(said)}"
    speed = number(found.games_per_second, 0 if found.games_per_second >= 10 else 2)
    yield "\n" + say("simulation/speed", speed=speed)


def _skill_lines(report: Report, skill: Skill) -> Iterator[str]:
    yield "\n" + say("simulation/skill", bot=skill.bot, count=skill.wins.games)
    rows = [("", label, *share_cells(share)) for label, share in report.skill_rows()]
    if report.random_share is not None:
        rows.append(("", say("simulation/random-share"), percent(report.random_share), ""))
    yield from aligned(rows, "<<><")


def _histogram(spread: Distribution) -> Iterator[str]:
    found = bins(spread, _BARS, spread.min, spread.max)
    most, rows = max(games for _, _, games in found), []
    for first, last, games in found:
        is_tiny = 0 < 2_000 * games < spread.games
        share = "<" + percent(0.001) if is_tiny else percent(games / spread.games)
        label = span_of(max(first, spread.min), min(last, spread.max))
        rows.append(("", label, share, "#" * round(_BAR_WIDTH * games / most)))
    return aligned(rows, "<>><")


def document(report: Report) -> dict[str, object]:
    """For `--json`."""
    found, match, skill = report.simulation, report.match, report.skill

    def shares(part: Callable[[Share], object]) -> dict[str, object]:
        by_bot = {bot: part(share) for bot, share in found.by_bot.items()}
        return {
            **{name: list(map(part, by_seat)) for name, by_seat in _won(found).items()},
            **{name: part(share) for name, share in _not_won(found).items()},
            "places": [list(map(part, row)) for row in found.places],
            "team_wins": {team: part(share) for team, share in found.team_wins.items()},
            **({"by_bot": by_bot} if by_bot else {}),
        }

    return {
        "games": found.games,
        **shares(lambda share: share.value),
        "intervals": shares(lambda share: share.interval),
        "turns": spread_document(found.turns),
        "scores": found.scores and list(map(spread_document, found.scores)),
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
        **report.knowing.document(),
    }


def _doubt(spread: Distribution) -> Doubt | None:
    return Doubt.CUT_OFF if spread.cut_off else spread.doubt


def spread_document(spread: Distribution | None) -> dict[str, object]:
    """A mean with its spread, for JSON."""
    if spread is None:
        keys = "mean", "sd", "interval", "min", "median", "max"
        return {**dict.fromkeys(keys), "doubt": Doubt.CUT_OFF, "counts": []}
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
    rows = ((term(row[0]), *row[1:], *[None] * (len(head) - len(row))) for row in _rows(report))
    return tables.csv_bytes([[*map(term, head)], *rows])


def _rows(report: Report) -> Iterator[tuple[Cell, ...]]:
    found = report.simulation
    yield "games", None, None, found.games
    shares = [
        (measure, name, won)
        for measure, by_seat in _won(found).items()
        for name, won in zip(report.players, by_seat, strict=True)
    ]
    shares += [("team_wins", report.name(team), won) for team, won in found.team_wins.items()]
    shares += [("by_bot", *bot) for bot in found.by_bot.items()]
    shares += [(measure, "", share) for measure, share in _not_won(found).items()]
    if report.skill:
        seats = zip(report.players, report.skill.by_seat, strict=True)
        shares += [("skill", "", report.skill.wins), *(("skill", *seat) for seat in seats)]
    for measure, name, share in shares:
        yield measure, name, None, share.value, *share.interval
    for name, row in zip(report.players, found.places, strict=True):
        yield from (("place", name, at, one.value, *one.interval) for at, one in enumerate(row, 1))
    spreads = [("turns", "", found.turns)] if found.turns else []
    for measure, name, spread in spreads + [("score", *score) for score in report.scores()]:
        yield f"{measure}_mean", name, None, spread.mean, *spread.interval, _doubt(spread)
        yield f"{measure}_sd", name, None, spread.sd
        for value, games in spread.counts.items():
            yield f"{measure}_count", name, value, games
    cut = Doubt.CUT_OFF if found.unfinished.count else None
    for measure, means in (("event", found.events), ("landings", found.landings)):
        for name, mean in means.items():
            shown = report.name(name) if isinstance(name, str) else name
            yield measure, shown, None, mean, None, None, cut
