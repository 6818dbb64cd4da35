"""`--pace`, in the words of a rule file's `pace` line."""

import click

from ruleplay.compiler.check.measures import pace_of
from ruleplay.diagnostics.record import RuleplayError, UsageError
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say
from ruleplay.model.measures import Pace
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.parser import parse_rules


def _pace(_ctx: click.Context, _flag: click.Parameter, text: str | None) -> Pace | None:
    if text is None:
        return None
    try:
        line = parse_rules(Source("--pace", f"pace: {' '.join(text.split())}")).declarations[0]
    except RuleplayError:
        raise click.BadParameter(say("pace/unreadable", text=text)) from None
    assert isinstance(line, syntax.Pace)
    try:
        return pace_of(line)
    except RuleplayError as problem:
        raise UsageError(*problem.diagnostics) from None


pace_flag = click.option(
    "--pace",
    metavar="TEXT",
    callback=_pace,
    help='How fast people play, such as "10 seconds a decision, 5 seconds a roll".'
    " Default: the game's pace line, or else a guess.",
)
