"""`check --deep`: plays a game in every variant and for every number of players, to find its holes.

Random games run first, because they reach most marks cheaply. Then all states are tried.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ruleplay.analysis.coverage import Gap, Point, gaps, marks_of, unreached
from ruleplay.analysis.explore.exhaustive import Sweep, sweep
from ruleplay.analysis.explore.findings import Finding, Findings
from ruleplay.analysis.explore.leaks import LeakSearch
from ruleplay.analysis.explore.options import Untried, either, with_other_options
from ruleplay.analysis.explore.sampling import Sample, sample
from ruleplay.analysis.explore.traps import trap_of_unfinished
from ruleplay.analysis.variations import each_variant
from ruleplay.diagnostics.record import warning
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import Op
from ruleplay.model.setup import Setup
from ruleplay.runtime.audiences import has_secrets
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import GameFault
from ruleplay.sources.layers import Stack
from ruleplay.traces.examples.runner import run_examples

_SHARE_OF_AN_OPTION = 5
"""A game with another value of an option gets this fraction of the random games."""
_INPUTS_TO_COMPARE_ALL = 3
_INPUTS_WITH_TWINS = 50
"""The budgets of the two searches for leaks, for each random game that is asked for."""
_SURELY_TOO_MANY = 4
"""No sweep is begun if the growth with each player promises so many times the limit of states."""
_MUCH_SHORTER = 2
"""An option that makes games so many times shorter may bring their states within the limit."""


class Effort(NamedTuple):
    """How far to search, for each variant and number of players."""

    games: int
    max_states: int
    seed: int = 0


class Run(NamedTuple):
    """How one variant was explored, for one number of players and one value of each option.

    `states` is None unless all were visited. `secrets` is None in a game without any, "all" if
    all games were compared for leaks, and else the number of random ones that were.
    """

    game: Game
    states: int | None
    games: int
    unfinished: int
    stopped: bool
    """Whether the search of states stopped at a fault."""
    secrets: int | str | None


class Exploration(NamedTuple):
    """`never_fired` says for each gap whether it is certain. It is empty if there is an error,
    since games that break down leave much unreached."""

    findings: list[Finding]
    runs: list[Run]
    never_fired: dict[Gap, bool]
    untried: list[Untried]


class _Case(NamedTuple):
    """`smaller` are the cases of this variant that have at most as many states, nearest last.
    With another value of an option it is the `usual` game, unless this one is much shorter."""

    game: Game
    games: int
    smaller: tuple[Game, ...]
    usual: Game | None = None


class _Opening(Phrase):
    """A clause at the beginning of a sentence."""

    def __str__(self) -> str:
        clause = super().__str__()
        return clause[0].upper() + clause[1:]


def explore(
    stack: Stack,
    setup: Setup,
    effort: Effort,
    progress: Callable[[int, int], object] = lambda _done, _total: None,
) -> Exploration:
    """What `setup` leaves open is tried with each of its values. The rules must pass `validate`."""
    findings = Findings()
    untried: list[Untried] = []
    cases = list(_cases(stack, setup, effort.games, findings, untried))
    untried = sorted(dict.fromkeys(untried), key=lambda one: one.option is None)
    samples: dict[Game, Sample] = {}
    for done, case in enumerate(cases):
        progress(done, 2 * len(cases))
        samples[case.game] = sample(case.game, case.games, effort.seed, findings)
    reached = {point for one in samples.values() for point in one.reached}
    sweeps: dict[Game, Sweep] = {}
    runs = []
    for done, case in enumerate(cases, len(cases)):
        progress(done, 2 * len(cases))
        swept = Sweep(effort.max_states + 1, complete=False, faulty=False)
        played = samples[case.game]
        is_short = case.usual and _MUCH_SHORTER * played.longest < samples[case.usual].longest
        if is_short or _may_fit([sweeps[game] for game in case.smaller], effort.max_states):
            swept = sweep(case.game, effort.max_states, reached, findings)
        sweeps[case.game] = swept
        runs.append(_finish(case, played, swept, effort.seed, findings))
    found = [_with_its_option(finding, setup) for finding in findings.found]
    if any(finding.diagnostic.severity == "error" for finding in found):
        return Exploration(found, runs, {}, untried)
    never_fired = _never_fired(stack, setup, runs, reached)
    certain = [
        Finding(
            warning("never-fired", gap.point.span, what=_Opening(gap.what.key, **gap.what.facts))
        )
        for gap in never_fired
        if never_fired[gap]
    ]
    return Exploration(found + certain, runs, never_fired, untried)


def _cases(
    stack: Stack, setup: Setup, games: int, findings: Findings, untried: list[Untried]
) -> Iterator[_Case]:
    for first in each_variant(stack, setup):
        variant = first.variant
        seatings = [setup.players] if setup.players else first.compiled.tree.player_counts
        smaller: tuple[Game, ...] = ()
        for players in seatings:
            game = Game(stack, setup._replace(variant=variant, players=players), marks=True)
            yield _Case(game, games, smaller)
            smaller += (game,)
        usual = next((game for game in smaller if len(game.players) == 2), smaller[0])
        others = list(with_other_options(stack, usual, findings, untried))
        for other in others:
            yield _Case(other, max(1, games // _SHARE_OF_AN_OPTION), (usual,), usual)
        if others and len(smaller) > 1:
            counts = (str(len(game.players)) for game in smaller if game is not usual)
            untried.append(Untried(None, Phrase("untried/other-counts", counts=either(counts))))


def _with_its_option(finding: Finding, setup: Setup) -> Finding:
    """Points at the option whose other value it takes to get there."""
    found = finding.diagnostic
    for play in finding.plays[:1]:
        for name in play.game.setup.settings.keys() - setup.settings.keys():
            option = play.game.compiled.options[name]
            found = found.also(option.declared.head, Phrase("explore/set-to", value=option.text))
    return finding._replace(diagnostic=found)


def _may_fit(smaller: list[Sweep], max_states: int) -> bool:
    if any(not swept.complete and not swept.faulty for swept in smaller):
        return False
    if len(smaller) < 2 or not all(swept.complete for swept in smaller):
        return True
    return smaller[-1].states ** 2 / smaller[-2].states <= _SURELY_TOO_MANY * max_states


def _finish(case: _Case, played: Sample, swept: Sweep, seed: int, findings: Findings) -> Run:
    """Looks for what a sweep cannot see, or could not because it was cut short."""
    game = case.game
    known = any(finding.diagnostic.code == "never-ends" for finding in findings.found)
    is_open = played.unfinished and not swept.complete and not known
    if is_open and (trap := trap_of_unfinished(game, seed, played.unfinished, played.longest)):
        findings.add(trap)
    secrets: int | str | None = None
    if has_secrets(game.compiled):
        with suppress(GameFault):  # A set-up that breaks down is reported already.
            search = LeakSearch(game, findings)
            if swept.complete and search.compare_all(case.games * _INPUTS_TO_COMPARE_ALL):
                secrets = "all"
            else:
                secrets = search.compare_random(case.games * _INPUTS_WITH_TWINS, seed)
    states = swept.states if swept.complete else None
    return Run(game, states, played.games, len(played.unfinished), swept.faulty, secrets)


def _never_fired(
    stack: Stack, setup: Setup, runs: list[Run], reached: set[Point]
) -> dict[Gap, bool]:
    """A gap is certain if all states were visited wherever its code is part of the game. Code that
    is part of none may only be waiting for other values of the options."""
    trees = [run.game.compiled.tree for run in runs]
    # A definition may be there for the examples alone.
    points = unreached(trees) and unreached(trees, run_examples(stack, setup))
    present: set[Point] = set()
    sampled: set[Point] = set()
    for run in runs:
        compiled = run.game.compiled
        marks = marks_of(compiled)
        emits = (step for block in compiled.program.blocks for step in block if step.op is Op.EMIT)
        in_program = {marks[step.data[0]] for step in emits if step.data[0] in marks}
        points.update(marks.values())
        present |= in_program
        sampled |= in_program if run.states is None else set()
    narrowed = bool(setup.variant or setup.players or setup.settings)
    has_options = any(run.game.compiled.options for run in runs)
    return {
        gap: not narrowed and gap.point not in sampled and (gap.point in present or not has_options)
        for gap in gaps(trees, points - reached)
    }
