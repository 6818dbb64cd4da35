"""A verdict as text and as JSON, and the tables that its page shares."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ruleplay.analysis.balance.course import Measured
from ruleplay.analysis.balance.effects import Effect
from ruleplay.analysis.balance.figures import Figures
from ruleplay.analysis.balance.playtests import Playtests
from ruleplay.analysis.balance.seats import Seats
from ruleplay.analysis.balance.stakes import Estimate, Stake
from ruleplay.analysis.balance.trials import choices_of
from ruleplay.analysis.balance.verdict import Balance
from ruleplay.analysis.balance.wording import scale
from ruleplay.analysis.simulation.estimates import Share
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.simulation.outcomes import Outcomes
from ruleplay.diagnostics.words import Phrase, decimal, number, say
from ruleplay.render.columns import aligned, folded
from ruleplay.render.figures import simulation, tables
from ruleplay.render.figures.playtests import Beside
from ruleplay.render.figures.tables import average, percent

_MOST_ROWS = 8
"""Of one decision, in the terminal."""
_SHOWN_TENTHS = (0, 2, 4, 6, 8)

Row = tuple[str, ...]


class Report(NamedTuple):
    """All that `balance` has to tell."""

    match: Match
    balance: Balance
    playtests: Playtests | None = None

    @property
    def beside(self) -> Beside | None:
        """The real games, if there are any."""
        return Beside(self.playtests, self.figures) if self.playtests else None

    @property
    def figures(self) -> Figures:
        """Those of the verdict."""
        return self.balance.figures

    def shown(self, name: str) -> str:
        """Of a team or a measure."""
        return self.match.game.compiled.words.shown(name)

    def signed(self, amount: float) -> str:
        """In points."""
        factor, decimals = scale(self.figures)
        return decimal(amount * factor, f"+z.{decimals + (factor > 1)}f")

    def interval(self, found: Estimate) -> str:
        """In points."""
        return tables.between(self.signed(found.low), self.signed(found.high))

    def sure(self, found: Estimate | None) -> str:
        """What may be noise stands in brackets."""
        text = self.signed(found.value) if found else ""
        return f"({text})" if found and not found.sure else text

    def outcomes(self) -> list[tuple[str, Share, Share | None]]:
        """Each way in which games ended, between the bots and between random players."""
        found, blind = self.figures.outcomes, self.figures.random
        rows = self._shares(found)
        others = [share for _, share in self._shares(blind)] if blind else [None] * len(rows)
        last_win = len(rows) - 3
        return [
            (label, share, other)
            for at, ((label, share), other) in enumerate(zip(rows, others, strict=True))
            if at < last_win or share.count or (other and other.count)
        ]

    def _shares(self, found: Outcomes) -> list[tuple[str, Share]]:
        seats = zip(self.match.game.players, found.wins, strict=True)
        wins = [
            (say("figures/team-wins", name=self.shown(team)), n)
            for team, n in found.team_wins.items()
        ]
        wins += [(say("figures/wins", name=name), won) for name, won in seats]
        others = {"draws": found.draws, "losses": found.losses, "unfinished": found.unfinished}
        return wins + [(say(f"figures/{key}"), share) for key, share in others.items()]

    def at_random(self) -> str:
        """The same in a sentence, for random players alone."""
        found = [f"{label} {percent(other.value)}" for label, _, other in self.outcomes() if other]
        return say("balance/at-random", shares=", ".join(found))

    def edges(self) -> list[tuple[str, Estimate, str, str]]:
        """By player; with the edge between random players, and the range among the learners."""
        own, blind, rows = self.figures.seats, self.figures.random_seats, []
        for seat, edge in enumerate(own.edges if own else ()):
            others = sorted(one[seat] for one in (own.opinions if own else ()))
            span = tables.between(self.signed(others[0]), self.signed(others[-1])) if others else ""
            at_random = self.sure(blind.edges[seat]) if blind else ""
            rows.append((self.match.game.players[seat], edge, at_random, span))
        return rows

    def pace(self) -> str:
        """Where the minutes come from."""
        minutes = self.figures.minutes
        assert minutes
        times = minutes.pace._asdict().items()
        if self.playtests and self.playtests.pace == minutes.pace:
            parts = [say(f"playtests/a-{unit}", seconds=number(t, 1)) for unit, t in times if t]
            return say("playtests/pace", count=self.playtests.timed, pace=", ".join(parts) or 0)
        parts = [say(f"pace/{unit}", count=round(time)) for unit, time in times if time]
        key = "balance/guessed-pace" if minutes.is_guess else "balance/pace"
        return say(key, pace=", ".join(parts) or 0)

    def decisions(self) -> list[tuple[str, list[Effect]]]:
        """The choices of each part of a decision, the best first."""
        effects = self.figures.choices
        order = list(dict.fromkeys(one.choice[:2] for one in effects))
        ranked = sorted(
            effects,
            key=lambda one: (
                order.index(one.choice[:2]),
                not one.worth,
                one.worth and one.forced and -one.worth.value - one.forced.value / 10,
            ),
        )
        groups = [list(group) for _, group in groupby(ranked, lambda one: one.choice[:2])]
        return [(str(group[0].choice.called_decision), group) for group in groups]

    def is_named(self, effect: Effect) -> bool:
        """Whether a finding is about it."""
        return any(effect.choice in one.choices for one in self.balance.findings)

    def choices_explained(self) -> str:
        """How to read their table."""
        return say("balance/choices", stake=Phrase(f"stake/{self.figures.stake}-name"))

    def choice_cells(self, effect: Effect) -> Row:
        """Offered, taken, forced, banned and taken once."""
        estimates = map(self.sure, (effect.forced, effect.banned, effect.once))
        return average(effect.offered), percent(effect.taken, 0), *estimates

    def measure_cells(self, one: Measured) -> Row:
        """The mean, its range, and that of winners and of others."""

        def shown(value: float | None) -> str:
            return "" if value is None else percent(value) if one.is_truth else number(value, 2)

        span = "" if one.is_truth else tables.between(one.overall.min, one.overall.max)
        by_seat = ", ".join(map(shown, one.by_seat))
        return shown(one.overall.mean), span, shown(one.of_winners), shown(one.of_others), by_seat

    def cautions(self) -> Iterator[str]:
        """What the verdict leaves out."""
        if parts := [Phrase(f"left-out/{part}") for part in self.figures.left_out]:
            yield say("balance/left-out", parts=parts)
        if self.figures.choices and (names := list(choices_of(self.match.game).left_out)):
            spoken = self.match.game.compiled.words.spoken
            yield say("balance/ungrouped", names=[*map(spoken, names)])


def _heads(*keys: str) -> Row:
    return tuple(say(f"heading/{key}") if key else "" for key in keys)


def _table(rows: list[Row], layout: str) -> Iterator[str]:
    """Without the columns that have nothing but a heading."""
    kept = [at for at in range(len(layout)) if any(row[at] for row in rows[1:])]
    yield ""
    yield from aligned([[row[at] for at in kept] for row in rows], "".join(layout[n] for n in kept))


def lines(report: Report) -> Iterator[str]:
    """For a terminal."""
    figures, findings = report.figures, report.balance.findings
    yield say("balance/title", title=report.match.game.title)
    games = say("figures/games", count=figures.outcomes.games)
    yield ", ".join([*tables.conditions(report.match), games]) + "\n"
    for place, finding in enumerate(findings, 1):
        yield folded(finding.message, f"{place}. ")
    yield "" if findings else say("balance/no-findings") + "\n"
    yield from map(folded, map(str, report.balance.remarks))
    yield from map(tables.paragraph, report.cautions())
    yield from _outcome_lines(report)
    if edges := report.edges():
        heads = say(f"heading/edge-{figures.stake}"), *_heads("", "interval", "random", "learners")
        rows = [
            (f"  {name}", report.sure(e), report.interval(e), *rest) for name, e, *rest in edges
        ]
        yield from _table([heads, *rows], "<><><")
    if leaders := figures.leaders:
        rows = [(say("heading/leaders"), *(percent((at + 1) / 10, 0) for at in _SHOWN_TENTHS))]
        for key, shares in (("leader", leaders.holds), ("last", leaders.comes_back)):
            cells = (percent(shares[at].value, 0) for at in _SHOWN_TENTHS)
            rows.append((f"  {say(f'heading/{key}')}", *cells))
        yield from _table(rows, "<>>>>>")
        yield say("balance/judged")
    if figures.choices:
        yield from _choice_lines(report)
    if figures.measures:
        rows = [
            (f"  {report.shown(one.name)}", *report.measure_cells(one)) for one in figures.measures
        ]
        heads = _heads("measures", "mean", "range", "winners", "others", "by-seat")
        yield from _table([heads, *rows], "<>>>><")
    if report.beside:
        yield from _playtest_lines(report.beside)


def _playtest_lines(beside: Beside) -> Iterator[str]:
    for rows, layout in ((beside.summary(), "<><>"), (beside.games(), "<>>>><")):
        if rows[1:]:
            yield from _table([rows[0], *((f"  {row[0]}", *row[1:]) for row in rows[1:])], layout)
    yield from map(folded, beside.notes())
    if remarks := [*beside.remarks()]:
        yield "\n" + say("playtests/remarks")
    for place, text in remarks:
        yield f"  {place}\n{folded(text, '    ')}"


def _outcome_lines(report: Report) -> Iterator[str]:
    found, blind = report.figures.outcomes, report.figures.random
    rows = [_heads("", "", "interval", "random")]
    for label, share, other in report.outcomes():
        rows.append((label, *simulation.share_cells(share), percent(other.value) if other else ""))
    means = [(say("measure/turns"), found.turns, blind and blind.turns)]
    for seat, spread in enumerate(found.scores):
        label = say("measure/score", name=report.match.game.players[seat])
        means.append((label, spread, blind.scores[seat] if blind and blind.scores else None))
    for label, own, others in means:
        if own:
            at_random = simulation.mean_cells(others)[0] if others else ""
            rows.append((label, *simulation.mean_cells(own)[:2], at_random))
    if minutes := report.figures.minutes:
        rows.append((say("heading/minutes"), number(minutes.mean, 1), "", ""))
    yield from _table(rows, "<><>")
    if minutes:
        yield folded(report.pace())


def _choice_lines(report: Report) -> Iterator[str]:
    rows, hidden = [_heads("choices", "offered", "taken", "forced", "banned", "once")], 0
    for name, effects in report.decisions():
        telling = [one for one in effects if any(e and e.sure for e in (one.forced, one.banned))]
        telling = telling[: _MOST_ROWS - 2] + telling[_MOST_ROWS - 2 :][-2:]
        for one in effects:
            if one in telling or report.is_named(one) or (one.gain and len(effects) <= _MOST_ROWS):
                rows.append((f"  {name}: {one.choice.called_label}", *report.choice_cells(one)))
            else:
                hidden += 1
    if rows[1:]:
        yield from _table(rows, "<>>>>>")
    more = say("balance/more-choices", count=hidden) if hidden else ""
    yield folded(f"{report.choices_explained()} {more}")


def _estimate(found: Estimate | None) -> dict[str, object] | None:
    return found and {"value": found.value, "interval": found[1:], "noise": not found.sure}


def _outcomes(found: Outcomes, seats: Seats | None) -> dict[str, object]:
    return {
        "games": found.games,
        "wins": [share.value for share in found.wins],
        "intervals": {"wins": [share.interval for share in found.wins]},
        "team_wins": {team: share.value for team, share in found.team_wins.items()},
        "draws": found.draws.value,
        "losses": found.losses.value,
        "unfinished": found.unfinished.value,
        "turns": simulation.spread_document(found.turns),
        "scores": list(map(simulation.spread_document, found.scores)) or None,
        "edges": seats and list(map(_estimate, seats.edges)),
    }


def _choice(effect: Effect) -> dict[str, object]:
    return {
        "decision": effect.choice.decision,
        "part": effect.choice.part or None,
        "choice": str(effect.choice.label),
        "offered": effect.offered,
        "taken": effect.taken,
        **{
            key: _estimate(getattr(effect, key))
            for key in ("forced", "banned", "once", "gain", "apiece")
        },
    }


def document(report: Report) -> dict[str, object]:
    """For `--json`."""
    figures, match = report.figures, report.match
    minutes, skill, leaders = figures.minutes, figures.skill, figures.leaders
    return {
        "findings": [
            {
                "kind": one.kind,
                "message": one.message,
                "seats": one.seats,
                "choices": [str(choice.name) for choice in one.choices],
            }
            for one in report.balance.findings
        ],
        "remarks": list(map(str, report.balance.remarks)),
        "stake": Stake(figures.stake),
        **_outcomes(figures.outcomes, figures.seats),
        "learners": figures.seats.opinions if figures.seats else [],
        "minutes": minutes and {**minutes._asdict(), "pace": minutes.pace._asdict()},
        "skill": skill and {**skill._asdict(), "gain": _estimate(skill.gain)},
        "leaders": leaders
        and {
            "fair": leaders.fair,
            "holds": [share.value for share in leaders.holds],
            "comes_back": [share.value for share in leaders.comes_back],
        },
        "choices": [_choice(one) for _, effects in report.decisions() for one in effects],
        "measures": {
            one.name: {
                **simulation.spread_document(one.overall),
                "by_seat": one.by_seat,
                "winners": one.of_winners,
                "others": one.of_others,
            }
            for one in figures.measures
        },
        "random": figures.random and _outcomes(figures.random, figures.random_seats),
        "left_out": figures.left_out,
        "playtests": report.beside and report.beside.document(),
        "players": match.game.players,
        "bots": match.lineups[0],
        "seed": match.seed,
    }
