"""`measure` and `pace`. They are checked after the rules, so that those owe nothing to them."""

from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.convert import convert, is_collection, value_of
from ruleplay.compiler.check.survey import survey
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.model import tree
from ruleplay.model.checked import CheckedGame
from ruleplay.model.measures import DURATIONS, LONGEST_DURATION, Measure, Pace
from ruleplay.model.summary import Fact, Summary
from ruleplay.model.types import TRUTH, Number, core
from ruleplay.syntax import tree as syntax

_PLAYER = "player"


def with_measures(ctx: Checker, game: CheckedGame) -> CheckedGame:
    """They leave its `declarations`, which the book and re-judging read."""
    measures, pace = [], None
    for node in ctx.rules.all(syntax.Measure, syntax.Pace):
        with ctx.findings.gathering():
            if isinstance(node, syntax.Pace):
                pace = pace_of(node)
            elif isinstance(node, syntax.Measure):
                measures.append(measure_of(ctx, node))
    ctx.findings.forget_unknown(ctx.broken)
    rules = {
        key: one for key, one in game.declarations.items() if key[0] not in ("measure", "pace")
    }
    errors = tuple(ctx.findings.in_order())
    return game._replace(declarations=rules, measures=tuple(measures), pace=pace, errors=errors)


def measure_of(ctx: Checker, node: syntax.Measure) -> Measure:
    """One that names `player`, and not as the word of a loop of its own, is taken for each."""
    is_of_players, values = _PLAYER in survey(node.value).free_words(), []
    for seat in range(len(ctx.players) if is_of_players else 1):
        with ctx.elsewhere():
            if is_of_players:
                ctx.bind(_PLAYER, tree.Literal(node.span, ctx.players, (seat,)), node.span)
            value = value_of(ctx, node.value)
            is_truth = core(value.type) == TRUTH
            if is_collection(value) or not (is_truth or isinstance(core(value.type), Number)):
                raise error("type-mismatch.measure", node.value.span)
            values.append(convert(ctx, value, TRUTH if is_truth else Number()))
    if Fact.DICE in Summary(tuple(values)).reads:
        raise error("misplaced.measure", node.value.span)
    return Measure(node.name.text, syntax.doc_of(node), tuple(values), is_of_players, is_truth)


def pace_of(node: syntax.Pace) -> Pace:
    """What it does not name takes no time."""
    seconds: dict[str, int] = {}
    for duration in node.durations:
        text, span = duration.words.text, duration.words.span
        if text not in DURATIONS:
            units, hint = [f'"a {unit}"' for unit in Pace._fields], suggestion(text, [*DURATIONS])
            raise error("unknown-name.duration", span, name=text, hint=hint or "", units=units)
        unit, factor = DURATIONS[text]
        if unit in seconds:
            raise error("duplicate.duration", span, unit=unit)
        seconds[unit] = duration.count.value * factor
        if seconds[unit] > LONGEST_DURATION:
            raise error("out-of-range.duration", duration.span, unit=unit)
    return Pace(**seconds)
