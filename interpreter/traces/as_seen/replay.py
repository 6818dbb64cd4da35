"""Replays or re-judges a trace for one player, so that nothing depends on what they did not see."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile

import attrs

from ruleplay.diagnostics.record import RuleplayError, diagnostic, error
from ruleplay.diagnostics.spans import Source
from ruleplay.model.attributes import Sight
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import PileOf
from ruleplay.runtime import audiences, history, notation, observation
from ruleplay.runtime.audiences import places_counted, places_seen
from ruleplay.runtime.effects import effects_of
from ruleplay.runtime.history import MomentKind
from ruleplay.runtime.play import GameFault, Play
from ruleplay.syntax import tree as syntax
from ruleplay.traces.as_seen.card_notes import sighting
from ruleplay.traces.as_seen.follow import (
    NO_LINE,
    Course,
    Given,
    Input,
    OwnRules,
    Seen,
    last_waiting,
    sight_can_change,
    unseen,
)
from ruleplay.traces.as_seen.rejudge import OtherRules
from ruleplay.traces.as_seen.symbolic import Knowledge, TooHard, Undecided
from ruleplay.traces.divergence import DivergenceKind
from ruleplay.traces.effect_lines import subject_of
from ruleplay.traces.follow import Follower
from ruleplay.traces.lines import InputLine, value_of
from ruleplay.traces.read import read_trace
from ruleplay.traces.rejudge.first_difference import Parting, find_parting
from ruleplay.traces.rejudge.other_rules import Changes
from ruleplay.traces.replay import (
    Replay,
    followed,
    own_game,
    parted,
    replay_script,
    respelled,
    sharing_games,
    start_for,
)

_BUDGET, _BUDGET_A_MOMENT = 400_000, 5_000
"""Instructions. Only the search that leaves secrets unknown gets more for a longer game."""


def replay_as(source: Source, changes: Changes, viewer: str) -> tuple[Replay, int]:
    """What came of a trace, and the viewer's seat. Show it only as that seat observes it."""
    with _without_quoting(source.name):
        script = read_trace(source)._replace(loader=changes.loader)
    make = sharing_games()
    try:
        game = own_game(script._replace(steps=()), changes, make)[1]
        own = game.stack
    except RuleplayError:
        if changes.rules:  # Without its own rules, nobody knows what was secret.
            raise error("hidden-value.answer", None) from None
        raise
    seat = game.seat_of(viewer)
    if not audiences.has_secrets(game.compiled):
        return replay_script(script, changes, make), seat
    with _without_quoting(source.name):
        script, game = own_game(script, changes, make)
        script = respelled(script, game)[0]
        follower = _Onlooker(start_for(script, game), script.steps, seat)
        found = followed(follower, script)
    play, broken = _as_told(follower), found.stop is not None
    if changes and _gives_cards(play, seat):
        raise error("hidden-value.answer", None)
    follower.overlooked &= not _gives_cards(play, seat)
    if changes or follower.overlooked:
        seen = [*_observed(play, seat)]
        givens = tuple(one.given.line for one in seen if one.given)
        start = start_for(script, make(own, game.setup, givens, bool(changes)))
    if follower.overlooked and (reached := _refuted_at(start, seat, seen, play)) is not None:
        kept = [
            moment for moment in history.moments(play.last) if moment.kind is not MomentKind.GIVEN
        ]
        last = kept[sum(not one.given for one in seen[: max(reached, 1)]) - 1]
        play, broken = play.at(last_waiting(play, last)), True
    if broken and changes:
        raise error("hidden-value.answer", None)
    slip = unseen("hidden-value.slip") if broken else None
    verified = Replay(
        play, slip, slip, play.turns if broken or play.result else found.turns, seen=True
    )
    if not changes:
        return verified, seat
    stack = changes.stack(own)
    other = start_for(script, make(stack, changes.merged(script, own, stack), givens, True))
    return _rejudged(start, other, seat, seen, verified), seat


@contextmanager
def _without_quoting(file: str) -> Iterator[None]:
    """An error in a trace shows its line, and that may hold a secret."""
    try:
        yield
    except RuleplayError as problem:
        if isinstance(problem, GameFault) or not any(found.span for found in problem.diagnostics):
            raise
        raise RuleplayError(diagnostic("hidden-value.unreadable", None, file=file)) from None


class _Onlooker(Follower):
    """Finds no fault that only a secret shows: to do so would give that secret away."""

    overlooked = False

    def __init__(self, play: Play, steps: syntax.Nodes, seat: int) -> None:
        game, paths = play.game.compiled, _hidden_paths(play, seat)
        super().__init__(play, tuple(s for s in steps if not _needs_a_secret(game, s, paths)))
        self.seat = seat

    def option_of(self, line: InputLine) -> int:
        play, site = self.play, self.play.site
        option = site and site.option(value_of(line)[0])
        if option is None or option in play.legal or not _has_unseen_options(play, self.seat):
            return super().option_of(line)
        if play.site and (play.site.wide or play.game.compiled.tree.has_piles):
            return super().option_of(line)  # The machine cannot move a card that is not there.
        self.overlooked = True
        return option


def _needs_a_secret(game: Compiled, line: syntax.Node, hidden: frozenset[str]) -> bool:
    if isinstance(line, syntax.RevealLine):
        return bool(line.viewers)
    changes = syntax.ChangeLine, syntax.SetChangeLine, syntax.MoveLine
    return isinstance(line, changes) and subject_of(line, game) in hidden


def _gives_cards(play: Play, seat: int) -> bool:
    """Whether a `given` line may have moved some."""
    game = play.game.compiled
    given = (observation.observe(game, m, seat) for m in history.moments(play.last) if m.given)
    return any(isinstance(one.place[0].type, PileOf) for m in given for one in m.glimpses)


def _hidden_paths(play: Play, seat: int) -> frozenset[str]:
    every, seen = ({*audiences.places_seen(play.game.compiled, who)} for who in (None, seat))
    if sight_can_change(play.game.compiled):
        seen = {place for place in seen if place[0].sight is not Sight.TEAM}
    return frozenset(attribute.path(owner, quoted=False) for attribute, owner in every - seen)


def _has_unseen_options(play: Play, seat: int) -> bool:
    site = play.site
    return bool(
        site
        and (
            site.kind is SiteKind.DEAL or (site.kind is SiteKind.DECISION and play.subject != seat)
        )
    )


def _as_told(follower: _Onlooker) -> Play:
    """Without what follows the last line only because a player has no choice, which is secret."""
    play = follower.play
    for moment in history.since(follower.last_told, play.last):
        before = play.at(moment.previous or moment)
        if moment.site and _has_unseen_options(before, follower.seat):
            return before
    return play


def _observed(play: Play, seat: int) -> Iterator[Seen]:
    """In place of a `given` line that names a secret come lines for what the seat saw of it."""
    game = play.game.compiled
    whole = {*places_seen(game, seat)}
    piles = [p for p in places_counted(game, seat) if isinstance(p[0].type, PileOf)]
    for moment in history.moments(play.last):
        seen, state = observation.observe(game, moment, seat), moment.position.state
        if seen.kind is not MomentKind.GIVEN:
            rest = seen._replace(told=[one for one in seen.told if not sighting(game, one)])
            sightings = tuple(filter(None, (sighting(game, one) for one in seen.told)))
            words = tuple(
                (a.path(i), a.words(state, i)[: None if (a, i) in whole else 1]) for a, i in piles
            )
            yield Seen(seen, (*effects_of(game, rest),), None, sightings, words)
            continue
        for text in filter(None, seen.given.split("\n")):
            hides = text.startswith("#")
            if hides:  # This changes nothing, but gives each secret a place in the state.
                paths = ", ".join(a.path() for a in game.attributes if a.secret)
                text = f"given {paths} = {paths}"
            (line,) = read_trace(Source("given", text + "\n")).givens
            assert isinstance(line, syntax.Given)
            own = [one for one in seen.arranged if observation.given_line(*one) == text]
            part = seen._replace(arranged=tuple(own)) if own or hides else seen
            yield Seen(part, (), Given(line, _hidden_paths(play, seat) if hides else frozenset()))


def _searches(seen: Sequence[Seen]) -> Iterator[tuple[Knowledge, bool]]:
    """Secrets left unknown do for any size of game. Tried one by one, they decide more."""
    yield Knowledge(_BUDGET + _BUDGET_A_MOMENT * len(seen)), False
    yield Knowledge(_BUDGET), True


def _refuted_at(start: Play, seat: int, seen: Sequence[Seen], play: Play) -> int | None:
    """How many of the observed moments are possible, if not all are."""
    for known, one_by_one in _searches(seen):
        own = OwnRules(start, seat, known)
        with suppress(TooHard, Undecided):
            if not any(own.courses(seen, play.result, one_by_one)):
                return own.reached
    return None


def _rejudged(
    start: Play, other: Play, seat: int, seen: Sequence[Seen], verified: Replay
) -> Replay:
    """The answer that holds for all courses, or at least the place where all of them part."""
    partial, is_too_hard = None, True
    for known, one_by_one in _searches(seen):
        own, others = OwnRules(start, seat, known), OtherRules(other, seat, known)
        answers: list[Replay] = []
        try:
            for facts, course in own.courses(seen, verified.play.result, one_by_one):
                played = start.at(course.last)
                for judged in others.courses(facts, course, played):
                    known.spend(50 * len(seen))
                    answers.append(_compared(played, course, other, judged, seat, verified))
                    if _gist(answers[0].parting) != _gist(answers[-1].parting):
                        raise Undecided
            agreed = _agreed(answers, seat) if answers else None
            if agreed and not (agreed.stop and agreed.stop.kind is DivergenceKind.UNSEEN):
                return agreed
            partial, is_too_hard = partial or agreed, False
        except (TooHard, Undecided) as reason:
            is_too_hard &= isinstance(reason, TooHard)
    if partial is None:
        raise error("hidden-value.too-many" if is_too_hard else "hidden-value.answer", None)
    return partial


def _compared(
    played: Play, own: Course, other: Play, judged: Course, seat: int, verified: Replay
) -> Replay:
    """Each input gets a made-up line, which is how `find_parting` pairs them."""
    source = Source("", "\n" * len(own.inputs))
    lines = tuple(syntax.Node(source.line_span(at + 1)) for at in range(len(own.inputs) + 1))
    play = other.at(judged.last)
    ours, theirs = Follower(played, lines), Follower(play, lines)
    for one, line in zip(own.inputs, lines, strict=False):
        if isinstance(one, Input):
            ours.note_line(one.moment, line)
    for moment, at in judged.taken:
        theirs.note_line(moment, lines[at])
    stop = judged.stop
    is_open = stop is not None and stop.kind is DivergenceKind.UNSEEN
    ending = attrs.evolve(stop, line=judged.at + 1) if stop and not is_open else None
    parting = find_parting(ours, theirs, ending, True, seat)
    if is_open and parting and not _is_whose_turn(parting):
        # The other rules might yet catch up. It counts only as far as both wait for one input.
        parting, waits = None, [(m.previous, at) for m, at in judged.taken if at < judged.at]
        for waiting, at in reversed([*waits, (judged.last, judged.at)]):
            upcoming = own.inputs[at] if at < len(own.inputs) else None
            if waiting and isinstance(upcoming, Input) and upcoming.moment.previous:
                ours.play, theirs.play = played.at(upcoming.moment.previous), play.at(waiting)
                if ours.play.head == theirs.play.head:
                    parting = find_parting(ours, theirs, None, True, seat)
                    break
    turns = play.turns if play.result or stop else min(verified.turns, play.turns)
    parting = parting and attrs.evolve(parting, line=NO_LINE)
    return Replay(play, stop, stop, turns, verified, parting, seen=True)


def _is_whose_turn(parting: Parting) -> bool:
    return all(
        side.moment.kind is MomentKind.TURN
        and side.what == notation.heading(side.play.game.compiled, side.moment)
        for side in (parting.recorded, parting.other)
    )


def _gist(parting: Parting | None) -> object:
    return parting and (parting.kind, parting.turn, parting.recorded.text, parting.other.text)


def _agreed(answers: list[Replay], seat: int) -> Replay | None:
    """What all the answers have in common. A reason is given only if it is that of all."""
    first, game = answers[0], answers[0].play.game.compiled
    play, stop, parting = first.play, first.stop, first.parting
    views = {
        tuple((*notation.lines(game, m),) for m in observation.observed(game, one.play.last, seat))
        for one in answers
    }
    ends = {
        (one.play.head, one.play.result, one.stop and (one.stop.kind, one.stop.message))
        for one in answers
    }
    if len(views) > 1 or len(ends) > 1 or (stop and stop.kind is DivergenceKind.UNSEEN):
        alike = takewhile(lambda row: len({*row}) == 1, zip(*views, strict=False))
        shared = history.moments(play.last)[: len([*alike])]
        if not parting or not any(moment is parting.other.moment for moment in shared):
            return None
        play = play.at(shared[-1])
        stop = unseen()
    elif stop and len({one.stop and one.stop.diagnostic.because for one in answers}) > 1:
        stop = attrs.evolve(stop, diagnostic=attrs.evolve(stop.diagnostic, reasons=()))
    if parting and len({(p.recorded.rule, p.other.rule) for a in answers if (p := a.parting)}) > 1:
        one, two = (
            attrs.evolve(side, rule=None, name="", why="")
            for side in (parting.recorded, parting.other)
        )
        parting = attrs.evolve(parting, recorded=one, other=two)
    divergence = parted(parting, None) if parting else stop
    return attrs.evolve(first, play=play, divergence=divergence, stop=stop, parting=parting)
