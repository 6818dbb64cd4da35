"""Replays a trace under its own rules, or re-judges it under others."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import attrs

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import Diagnostic, Findings, RuleplayError, diagnostic
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.model import values
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import GameFault, Play
from ruleplay.runtime.refusals import cited
from ruleplay.runtime.transcript import Comments, trace_text
from ruleplay.sources import reading
from ruleplay.sources.layers import Stack
from ruleplay.sources.loader import Reference
from ruleplay.syntax import tree as syntax
from ruleplay.traces.comments import comments_of
from ruleplay.traces.divergence import Divergence, DivergenceKind
from ruleplay.traces.follow import Follower
from ruleplay.traces.mismatches import KINDS
from ruleplay.traces.read import Script, UnreadableLines, read_trace
from ruleplay.traces.rejudge.first_difference import Parting, find_parting
from ruleplay.traces.rejudge.other_rules import Changes, Rejudger

_MOST_GAMES_KEPT = 16

MakeGame = Callable[[Stack, Setup, syntax.Nodes, bool], Game]


@attrs.frozen
class Replay:
    """What came of a trace under the rules that were asked for."""

    play: Play
    """Where the trace ends, or where it could no longer be followed."""
    divergence: Divergence | None
    """The first line at which the trace and these rules disagree."""
    stop: Divergence | None
    """Why `play` ends before the trace does. In re-judging that can be after the divergence."""
    turns: int
    """Those that were played: a turn that the trace stops just before does not count."""
    recorded: "Replay | None" = None
    """In re-judging, the trace under its own rules, unless those cannot be read."""
    parting: Parting | None = None
    """Where `recorded.play` and `play` first differ, and the rule behind each."""
    slips: tuple[Divergence, ...] = ()
    """All that is wrong with a trace under its own rules. The first is `divergence`."""

    # What follows is for the rest of ruleplay, and is no part of the public API.

    comments: Callable[[], Comments] = attrs.field(default=Comments, eq=False, repr=False)
    """Those in the trace, for writing it back."""
    unchecked: int = 0
    """The line after which only the names could be checked, if there is one."""
    seen: bool = False
    """Whether it holds only what one player can tell. Then each `line` is 0."""

    def written(self, seat: int | None, with_rules: bool) -> str:
        """The full trace, as far as it could be followed."""
        line = self.stop.line if self.stop else 0
        stopped = Phrase("trace/stopped-at", line=line) if line else Phrase("trace/stopped-here")
        last_word = stopped if self.stop else ""
        return trace_text(self.play, seat, with_rules, last_word, self.comments())


def replay(
    trace: str | os.PathLike[str],
    *,
    rules: Reference | None = None,
    variant: str | None = None,
    house_rules: Iterable[Reference] = (),
    options: Mapping[str, object] | None = None,
) -> Replay:
    """Follows a trace: a path, or the text itself if it has a line break. With any other
    argument it re-judges: the same inputs under other rules.

    Raises `RuleplayError` if the trace or the rules cannot be read.
    """
    if isinstance(trace, str) and "\n" in trace:
        source = Source("trace", trace)
    else:
        source = reading.read(Path(trace), limits.TRACE_BYTES)
    if isinstance(house_rules, str | os.PathLike):
        house_rules = [house_rules]
    settings = {name: (value, None) for name, value in (options or {}).items()}
    changes = Changes(rules, tuple(house_rules), Setup(variant, None, settings))
    return replay_source(source, changes)


def replay_source(source: Source, changes: Changes, make: MakeGame = Game) -> Replay:
    """With lines that cannot be read, the error also has the slips in the others."""
    try:
        script = read_trace(source)._replace(loader=changes.loader)
    except UnreadableLines as problem:
        findings = Findings()
        findings.add(*problem.diagnostics)
        if problem.rest and not changes:
            with suppress(RuleplayError):
                script, game = own_game(problem.rest._replace(loader=changes.loader), changes, make)
                findings.add(*_slips_in(*respelled(script, game), game)[0])
        raise RuleplayError(*findings.in_order()) from None
    return replay_script(script, changes, make)


def own_game(script: Script, changes: Changes, make: MakeGame) -> tuple[Script, Game]:
    """The game that a trace names, and the trace with its header in that game's words."""
    try:
        stack = script.stack()
    except RuleplayError:
        from ruleplay.traces.typed.header import with_files_respelled

        script = with_files_respelled(script)
        stack = script.stack()
    # Marks tell which branches ran, which is how a missing effect is explained.
    marks = bool(changes)
    if all(line.span.text.split()[0] == "given" for line in script.givens):
        with suppress(RuleplayError):
            return script, make(stack, changes.seated(script), script.givens, marks)
    from ruleplay.traces.typed.header import with_choices_respelled

    script = with_choices_respelled(script, stack, changes.seated)
    return script, make(stack, changes.seated(script), script.givens, marks)


def respelled(script: Script, game: Game) -> tuple[Script, list[Diagnostic]]:
    """With the game's own names in its steps, and the errors for those that it does not have."""
    from ruleplay.traces.typed.respelling import Respeller
    from ruleplay.traces.typed.vocabulary import Vocabulary

    speller = Respeller(Vocabulary(game.compiled), game.setup.players is not None)
    return script._replace(steps=speller.lines(script.steps)), speller.found


def _slips_in(
    script: Script, misspelt: list[Diagnostic], game: Game
) -> tuple[list[Diagnostic], int]:
    from ruleplay.traces.typed.slips import find_slips

    found, unchecked = find_slips(start_for(script, game), script.steps, misspelt)
    findings = Findings()
    findings.add(*misspelt, *found)
    return findings.in_order(), unchecked.span.line if unchecked else 0


def _with_slips(found: Replay, script: Script, misspelt: list[Diagnostic]) -> Replay:
    """`stop` is only where the first of them shows."""
    assert found.stop
    first = found.stop.diagnostic

    def is_told_better(one: Diagnostic) -> bool:
        """The game knows what was possible just then, but only by its own names."""
        is_value = one.key == "unknown-name.typed" and not one.facts["translated"]
        return is_value and first.code == "illegal-move" and one.span == first.span

    misspelt = [first if is_told_better(one) else one for one in misspelt]
    diagnostics, unchecked = _slips_in(script, misspelt, found.play.game)
    slips = [
        Divergence(KINDS.get(one.code, DivergenceKind.ILLEGAL), one.line or 0, one)
        for one in diagnostics
    ]
    if not slips or found.stop.kind is DivergenceKind.FAULT:
        slips.insert(0, found.stop)
    return attrs.evolve(found, divergence=slips[0], slips=tuple(slips), unchecked=unchecked)


def replay_script(script: Script, changes: Changes, make: MakeGame = Game) -> Replay:
    """`replay`, for a trace that has been read."""
    own: Stack = ()
    recorded = None
    try:
        script, game = own_game(script, changes, make)
        own, recorded = game.stack, Follower(start_for(script, game), script.steps)
    except RuleplayError:
        if not changes.rules:
            raise
        with suppress(RuleplayError):
            own = script.stack()
    verified = followed(recorded, script) if recorded else None
    if verified and verified.stop:  # So a trace with exact names pays nothing for the others.
        script, misspelt = respelled(script, game)
        recorded = Follower(start_for(script, game), script.steps)
        verified = followed(recorded, script)
        if verified.stop and not changes:
            return _with_slips(verified, script, misspelt)
    if verified and not changes:
        return verified
    stack = changes.stack(own)
    game = make(stack, changes.merged(script, own, stack), script.givens, True)
    if not recorded:
        script = respelled(script, game)[0]
    other = Rejudger(start_for(script, game), script, recorded)
    found = followed(other, script)
    parting = None
    if recorded and verified:
        sound = not verified.stop or verified.stop.kind is not DivergenceKind.EFFECT
        parting = find_parting(recorded, other, found.stop, sound)
    candidates = [found.stop]
    if parting and not (
        found.stop and (found.stop.kind, found.stop.line) == (parting.kind, parting.line)
    ):
        candidates.insert(0, parted(parting, script.source))
    if not verified or verified.stop:
        # The trace's own rules do not say what happened, so its written effects must.
        candidates.append(followed(Follower(start_for(script, game), script.steps), script).stop)
    divergence = min(filter(None, candidates), key=lambda one: one.line, default=None)
    turns = found.turns
    if verified and not divergence:
        turns = max(turns, min(verified.turns, found.play.turns))
    return Replay(found.play, divergence, found.stop, turns, verified, parting)


def sharing_games() -> MakeGame:
    """Compiling takes longer than replaying, and the traces of a folder mostly share a game."""
    games: dict[Hashable, Game] = {}

    def make(stack: Stack, setup: Setup, givens: syntax.Nodes, marks: bool) -> Game:
        settings = {name: value for name, (value, _) in setup.settings.items()}
        texts = tuple((layer.source.name, *layer.texts) for layer in stack)
        key = (texts, repr((setup.variant, setup.players, settings)), givens, marks)
        if key not in games:
            if len(games) == _MOST_GAMES_KEPT:
                del games[next(iter(games))]
            games[key] = Game(stack, setup, givens, marks)
        return games[key]

    return make


def start_for(script: Script, game: Game) -> Play:
    """A play that is ready for a script's lines, with the stream that its header names."""
    seed = script.one(syntax.Seed)
    numbers = [values.literal(seed.seed), seed.index.value] if seed else [0, 0]
    assert isinstance(numbers[0], int) and isinstance(numbers[1], int)
    play = Play(game, numbers[0], numbers[1], len(script.steps) + DEFAULT_MAX_TURNS, hold=True)
    play.bots = tuple(bot.text for bot in seed.bots) if seed and seed.bots else None
    play.real_dice = script.one(syntax.RollBy) is not None
    return play


def followed(follower: Follower, script: Script) -> Replay:
    """What comes of all of a follower's lines."""
    play, stop = follower.play, None
    try:
        follower.follow_all()
    except RuleplayError as problem:
        stop = _divergence_at(follower, problem)
    turns = play.turns if play.result or stop else follower.turns
    return Replay(play, stop, stop, turns, comments=lambda: comments_of(script, follower))


def _divergence_at(follower: Follower, problem: RuleplayError) -> Divergence:
    """What an error from following a script amounts to."""
    found, steps = problem.diagnostics[0], follower.steps
    line = steps[min(follower.at, len(steps) - 1)].span if steps else None
    if isinstance(problem, GameFault):
        found = found.also(line, Phrase("trace/after-this-line"))
        return Divergence(DivergenceKind.FAULT, line.line if line else 1, found)
    if found.code not in KINDS or line is None:
        raise problem
    return Divergence(KINDS[found.code], line.line, found)


def parted(parting: Parting, source: Source | None) -> Divergence:
    """A parting as an error, in the trace if that may be quoted."""
    recorded, other = parting.recorded, parting.other
    found = diagnostic(
        "other-course",
        source.line_span(parting.line) if source else None,
        cited(other.why or other.name, other.rule) if other.rule else "",
        recorded=recorded.text,
        other=other.text,
    )
    found = found.also(recorded.rule, Phrase("trace/own-rules"))
    return Divergence(
        parting.kind, parting.line, found.also(other.rule, Phrase("trace/other-rules"))
    )
