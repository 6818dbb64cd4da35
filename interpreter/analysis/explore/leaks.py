"""Leaks: two games that a player cannot tell apart, in which they have different options, or
in which nothing differs but the secret decisions that others are asked for.

Native twins only give suspects. The Python executor confirms each against the view of the player.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable
from functools import lru_cache
from itertools import zip_longest

from ruleplay.analysis.explore.findings import Finding, Findings, play_after
from ruleplay.analysis.explore.leak_sampling import Suspect, Twins
from ruleplay.analysis.explore.secret_moves import Run, decides_in_secret, runs_after
from ruleplay.analysis.explore.sights import Sight, Step, step_from
from ruleplay.diagnostics.record import diagnostic
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import INPUTS, State
from ruleplay.model.inputs import SiteKind
from ruleplay.runtime import history, notation, refusals
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play

_MOST_SUSPECTS = 300
"""At one decision. More than that are cleared only where it follows a `reveal`."""
_MOST_DIFFERENCES = 2

Inputs = tuple[int, ...]


class LeakSearch:
    """Compares games by all that a seat sees of them. A budget is a number of inputs."""

    def __init__(self, game: Game, findings: Findings) -> None:
        self._game, self._executor, self._findings = game, game.executor, findings
        seats = range(len(game.players))
        self._sights = [Sight(game.compiled, game.executor, seat) for seat in seats]
        self._first = play_after(game, ()).position
        self._move = lru_cache(maxsize=1 << 14)(
            lambda state, option: step_from(game.executor, state, option, self._options(state)[0])
        )

    def compare_all(self, budget: int) -> bool:
        """Follows every set of games that look alike to a seat. False if there are too many."""
        waiting = deque((seat, {self._first.state: Inputs()}) for seat in range(len(self._sights)))
        known = set()
        while waiting:
            seat, alike = waiting.popleft()
            following: dict[Hashable, dict[State, Inputs]] = defaultdict(dict)
            firsts: dict[Hashable, tuple[Step, Inputs]] = {}
            for state, inputs in alike.items():
                for option in self._options(state)[0]:
                    budget -= 1
                    if move := self._move(state, option):
                        group = following[looks := self._looks(seat, move)]
                        if move.after not in group:
                            group[move.after] = (*inputs, option)
                            firsts[looks, move.after] = move, group[move.after]
                if budget < 0:
                    return False
            self._counts_tell(seat, firsts.values())
            for group in following.values():
                one, *others = group.items()
                leaks = any(self._leaks(seat, one, other) for other in others)
                if not leaks and (seat, frozenset(group)) not in known:
                    known.add((seat, frozenset(group)))
                    waiting.append((seat, group))
        return True

    def compare_random(self, budget: int, seed: int) -> int:
        """Plays random games, each beside a twin that differs in a secret. Gives how many."""
        twins = Twins(self._game, self._first, budget, seed)
        cleared, shortest = Counter[int](), dict[int, int]()
        for suspect in twins.suspects():
            length = len(suspect.shared) + len(suspect.real)
            is_shorter = length < shortest.get(suspect.stop, length + 1)
            if is_shorter and cleared[suspect.stop] < _MOST_SUSPECTS:
                if self._is_leak(suspect):
                    shortest[suspect.stop] = length
                else:
                    cleared[suspect.stop] += 1
        return twins.games

    def _is_leak(self, suspect: Suspect) -> bool:
        """Follows both games with all that the seat sees of them."""
        seat, shared, real, twin = suspect.seat, suspect.shared, suspect.fork, suspect.fork
        inputs = (*shared, *suspect.real), (*shared, *suspect.twin)
        for done, (option, its_option) in enumerate(zip(suspect.real, suspect.twin, strict=True)):
            move, its_move = self._move(real, option), self._move(twin, its_option)
            if not move or not its_move:
                return False
            if self._looks(seat, move) != self._looks(seat, its_move):
                so_far = (one[: len(shared) + done + 1] for one in inputs)
                return self._counts_tell(seat, [*zip((move, its_move), so_far, strict=True)])
            real, twin = move.after, its_move.after
        return self._leaks(seat, (real, inputs[0]), (twin, inputs[1]))

    def _counts_tell(self, seat: int, moves: Collection[tuple[Step, Inputs]]) -> bool:
        """Whether two moves from games that look alike differ only in the secret decisions that
        follow; reports it if so."""
        game, sight = self._game, self._sights[seat]
        if not any(decides_in_secret(game, move.after, seat) for move, _ in moves):
            return False
        prompts: dict[int | None, set[object]] = defaultdict(set)
        seen = [sight.seen(move) for move, _ in moves]
        for one in seen:
            prompts[one.option].add(one.then and one.then[:2])
        found: dict[Hashable, tuple[Run, Inputs]] = {}
        for (move, inputs), one in zip(moves, seen, strict=True):
            is_open = len(prompts[one.option]) > 1
            for run in runs_after(game, sight, seat, move, self._move) if is_open else ():
                other, its_inputs = found.setdefault(run.looks, (run, inputs))
                if other.decisions != run.decisions:
                    self._findings.add(_counted(game, seat, (other, its_inputs), (run, inputs)))
                    return True
        return False

    def _options(self, state: State) -> tuple[list[int], list[int]]:
        waits = self._executor.stop(state).op in INPUTS
        return self._executor.options(state) if waits else ([], [])

    def _looks(self, seat: int, move: Step) -> Hashable:
        """All that a seat sees of a move, but for the options that it is then offered."""
        seen = self._sights[seat].seen(move)
        active = move.after[self._game.compiled.active_address]
        then = seen.then._replace(options=None) if seen.then else None
        return seen._replace(then=then), move.turns, active

    def _leaks(self, seat: int, one: tuple[State, Inputs], other: tuple[State, Inputs]) -> bool:
        """Whether a seat has different options in two games that look alike; reports it if so."""
        stop = self._executor.stop(one[0])
        if (
            stop.op not in INPUTS
            or self._game.compiled.sites[stop.data[0]].kind is not SiteKind.DECISION
        ):
            return False
        is_theirs = self._executor.args(one[0])[0] == seat
        if not is_theirs or self._choices(one[0]) == self._choices(other[0]):
            return False
        plays = play_after(self._game, one[1]), play_after(self._game, other[1])
        self._findings.add(_explained(*plays))
        return True

    def _choices(self, state: State) -> list[str]:
        """By name, because two lines with one decision may number their options differently."""
        site = self._game.compiled.sites[self._executor.stop(state).data[0]]
        return [*map(str if site.wide else site.text, self._options(state)[0])]


def _counted(game: Game, seat: int, *runs: tuple[Run, Inputs]) -> Finding:
    """Marks the first decision that the other game does not have in its place."""
    (more, inputs), (fewer, its_inputs) = sorted(runs, key=lambda one: -len(one[0].decisions))
    pairs = enumerate(zip_longest(more.decisions, fewer.decisions))
    first = next(at for at, (one, other) in pairs if one != other)
    one = play_after(game, (*inputs, *more.inputs[:first]))
    other = play_after(game, (*its_inputs, *fewer.inputs[:first]))
    assert one.site
    facts = {"player": game.players[one.subject], "name": one.site.name}
    because = Phrase("secrets/counted", viewer=game.players[seat], **facts)
    return Finding(diagnostic("leak.decisions", one.site.span, because, **facts), (one, other))


def _explained(one: Play, other: Play) -> Finding:
    game, site, other_site = one.game.compiled, one.site, other.site
    assert site and other_site
    lines = [
        [notation.heading(game, moment) for moment in history.moments(play.last)]
        for play in (one, other)
    ]
    differences = [
        Phrase("explore/against", one=a, other=b) for a, b in zip(*lines, strict=True) if a != b
    ]
    if len(differences) > _MOST_DIFFERENCES:
        differences[_MOST_DIFFERENCES:] = [Phrase("explore/more")]
    player = one.game.players[one.subject]
    because = Phrase(
        "explore/look-alike",
        player=player,
        differences=differences,
        first=refusals.options_text(site, one.legal),
        second=refusals.options_text(other_site, other.legal),
    )
    found = diagnostic("leak.options", site.span, because, player=player, name=site.name)
    for play, at, rival in ((one, site, other), (other, other_site, one)):
        for option in (option for option in rival.legal if option not in play.legal):
            rule = refusals.refusing_rule(game, play.last, at, option, knows_all=True)
            found = found.also(rule.span if rule else None, Phrase("explore/depends-on-secret"))
    return Finding(found, (one, other))
