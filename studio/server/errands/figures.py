"""The errands that let bots play: `balance`, `compare` and `tune`."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, cast

import attrs

from ruleplay.analysis.bots.learning import progress as learning
from ruleplay.analysis.simulation.batches import Crew
from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.variations import settable, values_given
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import number, say
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.model.values import Data
from ruleplay.render.figures import tables
from ruleplay.runtime.arguments import whole_number
from ruleplay.runtime.game import Game
from ruleplay.sources.layers import with_house_rule
from ruleplay.sources.loader import shipped_name
from ruleplay.studio.errands import blocks
from ruleplay.studio.errands.bench import Bench
from ruleplay.studio.hub import Json
from ruleplay.studio.in_force import in_force, setting
from ruleplay.studio.tables.tables import PLAYTESTS

if TYPE_CHECKING:
    from ruleplay.render.figures.playtests import Beside

_GAMES = 100
"""For each per cent of effort."""


def _game(bench: Bench, rules: Json, effort: int) -> Game:
    """Its bots tell the page while they learn."""
    whole_number("effort", effort, 1, limits.MOST_BALANCE_EFFORT)

    def watched(rounds: Iterable[Any], goes_on: bool) -> Iterator[Any]:
        label = say("learning/goes-on" if goes_on else "learning/begins")
        for done, one in enumerate(rounds):
            bench.progress(label, done, learning.ROUNDS)
            yield one

    learning.watcher.set(watched)
    return Game(*in_force(bench.folder, rules))


def _match(game: Game, bots: str) -> Match:
    return Match.of(game, bots, 0, DEFAULT_MAX_TURNS, "native")


def _conditions(match: Match, games: int) -> Json:
    return blocks.note(", ".join([say("figures/games", count=games), *tables.conditions(match)]))


def balance(
    bench: Bench, rules: Json, bots: str, effort: int, playtests: bool = False
) -> Iterator[Json]:
    """The findings, and the page with the plots."""
    from ruleplay.analysis.balance.playtests import playtests_of
    from ruleplay.analysis.balance.venue import Venue
    from ruleplay.analysis.balance.verdict import balance_of
    from ruleplay.render.figures.balance import Report
    from ruleplay.render.figures.balance_page import page

    def hire(part: str, size: int, _native: bool) -> nullcontext[Crew]:
        return nullcontext(Crew(progress=bench.counter(say(f"balancing/{part}"), size)))

    match = _match(_game(bench, rules, effort), bots)
    names = bench.folder.names(".trace") if playtests else []
    traces = {n: partial(bench.folder.script, n) for n in names if n.startswith(f"{PLAYTESTS}/")}
    real = playtests_of(match.game, traces)
    verdict = balance_of(Venue(match, hire, effort / 100), None, real.pace)
    report = Report(match, verdict, real if real.games else None)
    findings, found = report.balance.findings, report.figures
    said = say("errand/findings", count=len(findings)) if findings else say("balance/no-findings")
    shares = ((label, one.value, tables.percent(one.value)) for label, one, _ in report.outcomes())
    turns, minutes = found.outcomes.turns, found.minutes
    length = {"measure/turns": turns and turns.mean, "heading/minutes": minutes and minutes.mean}
    tiles = [[say(key), number(mean, 1)] for key, mean in length.items() if mean]
    name = f"{blocks.stem_of(match.game.stack)}-balance.html"
    yield [
        blocks.verdict(said, None if findings else True),
        blocks.items((one.phrase for one in findings), is_ranked=True),
        blocks.bars(say("plots/wins"), shares),
        {"kind": "tiles", "tiles": tiles},
        blocks.items(report.balance.remarks),
        *(_real_games(report.beside) if playtests else ()),
        blocks.file(say("errand/balance-page"), name, page(report)),
        *map(blocks.note, report.cautions()),
        _conditions(match, found.outcomes.games),
    ]


def _real_games(beside: "Beside | None") -> Iterator[Json]:
    if not beside:
        yield blocks.note(say("errand/no-real-games"))
        return
    remarks = (f"{text} ({place})" for place, text in beside.remarks())
    games = [blocks.table(beside.games()), blocks.note(*beside.notes())]
    yield blocks.table(*filter(None, [beside.summary()]))
    yield blocks.folded(say("errand/real-games"), games)
    yield blocks.folded(say("errand/remarks"), [blocks.items(remarks)])


def compare(
    bench: Bench,
    rules: Json,
    bots: str,
    effort: int,
    vary: dict[str, str],
    house_rules: list[str],
    plain: bool,
) -> Iterator[Json]:
    """Holds against the rules in force: other values, each further house rule, and with `plain`
    the game with its switches off."""
    from ruleplay.analysis.simulation import comparison
    from ruleplay.analysis.simulation.contenders import Request, Variations, check_count
    from ruleplay.render.figures import comparison as figures

    game, count = _game(bench, rules, effort), effort * _GAMES
    requests = [
        Request(name, values_given(option, cast(Data, setting(name, text)[0])))
        if text.strip() and (option := settable(game, name))
        else Request(name)
        for name, text in vary.items()
    ]
    varied = Variations(game, requests) if requests else None
    games = {say("compare/unchanged"): game, **(varied.games if varied else {})}
    for rule in house_rules:
        name = say("conditions/with", name=rule.removesuffix(".rules"))
        games[name] = Game(with_house_rule(game.stack, rule), game.setup)
    if plain:
        switched_off = rules | {"options": {}, "house_rules": []}
        games[say("errand/plain")] = Game(*in_force(bench.folder, switched_off))
    if len(games) < 2:
        raise error("bad-request.errand-nothing-chosen", None)
    check_count(len(games))
    matches = [attrs.evolve(_match(one, bots), counting=False) for one in games.values()]
    crew = Crew(progress=bench.counter(say("errand/playing"), count))
    try:
        found = comparison.comparison_of(comparison.sums_of(matches, count, crew), matches, count)
    except comparison.FaultInComparison as broken:
        raise broken.fault from None
    report = figures.Report([*games], matches, count, 0, found, varied.skipped if varied else [])
    name = f"{blocks.stem_of(game.stack)}-comparison.csv"
    yield [
        *(blocks.verdict(text, None) for text in figures.conclusions(report)),
        blocks.table(*figures.measures(report)),
        blocks.file(say("errand/spreadsheet"), name, figures.spreadsheet(report)),
        blocks.note(*figures.cautions(report)),
        *(blocks.note(say("comparison/not-tried", name=n, reason=r)) for n, r in report.skipped),
        _conditions(matches[0], count),
    ]


def tune(
    bench: Bench,
    rules: Json,
    bots: str,
    effort: int,
    vary: dict[str, list[int] | None],
    fair: bool,
    turns: list[float] | None,
    minutes: list[float] | None,
) -> Iterator[Json]:
    """Each name may have the ends of its range. What meets the wishes comes as a house rule."""
    from ruleplay.analysis.tuning import defaults, space
    from ruleplay.analysis.tuning import tune as search
    from ruleplay.analysis.tuning.house_rule import base_for
    from ruleplay.render.figures import tuning as figures

    game = _game(bench, rules, effort)
    if not vary:
        raise error("bad-request.errand-nothing-chosen", None)
    if not (fair or turns or minutes):
        raise error("bad-request.errand-no-wish", None)
    wanted = {
        name: range(min(ends), max(ends) + 1) if ends else None
        for pattern, ends in vary.items()
        for name in space.matching(game, pattern)
    }
    settings, trials = space.Space(game, wanted), max(2, defaults.TRIALS * max(effort, 50) // 100)
    base = base_for(game, settings.options).source
    found = search.tune(
        game,
        wanted,
        fair=fair,
        turns=(min(turns), max(turns)) if turns else None,
        minutes=(min(minutes), max(minutes)) if minutes else None,
        bots=bots,
        games=max(defaults.FEWEST_GAMES, effort * _GAMES),
        trials=trials,
        progress=bench.counter(say("errand/trying"), min(settings.count, trials)),
    )
    is_own = base.path and not shipped_name(base)
    own = PurePosixPath(bench.folder.name_of(Path(base.path or "")) if is_own else base.name)
    text = found.met and found.changes and found.house_rule(bench.folder.path(str(own.parent)))
    yield [
        blocks.verdict(say(figures.verdict(found)), found.met),
        {"kind": "tiles", "tiles": [[old, new.strip()] for new, old in figures.changes(found)]},
        blocks.table(figures.rows(found)),
        text and {"kind": "house-rule", "stem": f"{own.with_suffix('')}-tuned", "text": text},
        blocks.note(say("tuning/wishes", wishes=search.wishes_in_words(found.wishes))),
        blocks.note(*figures.notes(found)),
        *map(blocks.note, figures.passed_over(found.passed_over)),
        _conditions(found.match, found.after.games),
    ]
