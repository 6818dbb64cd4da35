"""A position in mid-game, from a trace, for the analyses to go on from."""

from collections.abc import Sequence

from ruleplay.language import syntax
from ruleplay.language.compose import compose, variants_of
from ruleplay.language.diagnostics import RuleplayError, error
from ruleplay.language.pipeline import Setup
from ruleplay.language.stack import Stack, open_stack, with_house_rule
from ruleplay.traces import history
from ruleplay.traces.follow import Follower, InputLine
from ruleplay.traces.game import Game
from ruleplay.traces.play import Play
from ruleplay.traces.read import Script
from ruleplay.traces.replay import start_for


def play_from(
    script: Script, game: str | None, house_rules: Sequence[str], setup: Setup, turn: int | None
) -> Play:
    """The position after a turn, or at the trace's end. The other arguments replace what the
    trace says of itself; if they change anything, only its inputs count."""
    stack = open_stack(game) if game else script.stack()
    for rule in house_rules:
        stack = with_house_rule(stack, rule)
    steps = script.steps
    if game or house_rules or setup.variant or setup.settings:
        steps = tuple(line for line in steps if isinstance(line, InputLine | syntax.Given))
    loaded = Game(stack, _merged(stack, script.setup, setup), script.givens)
    follower = Follower(start_for(script, loaded), steps)
    play = follower.play
    try:
        follower.follow_all()
    except RuleplayError:
        if turn is None or play.turns <= turn:
            raise
    if turn is not None:
        _rewind(play, turn)
    play.release()
    return play


def _merged(stack: Stack, recorded: Setup, given: Setup) -> Setup:
    """The trace's variant, players and options hold, as far as the rules have them."""
    variant = given.variant or (
        recorded.variant if recorded.variant in variants_of(stack) else None
    )
    rules = compose(stack, variant)
    options = {n.name.text for n in (*rules.all(syntax.Option), *rules.all(syntax.WordOption))}
    settings = {name: value for name, value in recorded.settings.items() if name in options}
    seated = recorded.players
    if isinstance(seated, Sequence) and given.players not in (None, len(seated), seated):
        problem = error("bad-request.players-from", None)
        raise problem.also(recorded.players_at, "the trace's players")
    players = seated or given.players
    return Setup(variant, players, {**settings, **given.settings}, None, recorded.players_at)


def _rewind(play: Play, turn: int) -> None:
    """Takes back every input after a turn."""
    if turn > play.turns or (turn == play.turns and turn and play.site):
        whole = play.turns - bool(play.site and play.turns)
        raise error("bad-request.turn", None, turn=turn, whole=whole)
    for moment in history.moments(play.last):
        if moment.kind == "input" and moment.position.turns > turn and moment.previous:
            play.last = moment.previous
            return
