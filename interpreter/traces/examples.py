"""Runs the examples in rule files."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleplay.language import syntax, values
from ruleplay.language.compose import variants_of
from ruleplay.language.diagnostics import Diagnostic, RuleplayError, UsageError, error
from ruleplay.language.pipeline import Setup
from ruleplay.language.stack import Layer, Stack
from ruleplay.machine.instructions import bits
from ruleplay.traces import refusals
from ruleplay.traces.follow import Follower, value_of
from ruleplay.traces.game import Game
from ruleplay.traces.play import GameFault, Play
from ruleplay.traces.read import script_of
from ruleplay.traces.replay import start_for


class Outcome(NamedTuple):
    """`status` is passed, failed, or changed: it holds in its own file, but not with the rest."""

    example: syntax.Example
    status: str
    problems: tuple[Diagnostic, ...]
    play: Play | None
    inherited: bool = False


class _ExampleFollower(Follower):
    def omitted(self) -> int | None:
        """What an example leaves out of the set-up's rolls and deals takes its first outcome."""
        site = self.play.site
        if site and site.kind != "decision" and self.play.holding:
            return self.play.legal[0]
        return super().omitted()

    def follow(self, line: syntax.Node) -> None:
        if isinstance(line, syntax.Refuse):
            self._refuse(line)
        elif isinstance(line, syntax.Expect | syntax.ExpectEnding | syntax.ExpectPlaying):
            self.skip_to(self.upcoming())
            self._expect(line)
        elif isinstance(line, syntax.ExpectDecision):
            self._expect_decision(line)
        else:
            super().follow(line)

    def _expect(self, line: syntax.Expect | syntax.ExpectEnding | syntax.ExpectPlaying) -> None:
        play, result = self.play, self.play.result
        actual = play.outcome()
        if isinstance(line, syntax.Expect):
            (holds, *words), shown = play.call(line)[1], play.game.compiled.routines[line][1]
            left = getattr(line.condition, "left", line.condition)
            actual = f"{left.span.text} is {values.show(shown, words)}." if shown else ""
        elif isinstance(line, syntax.ExpectPlaying):
            holds = result is None
        elif isinstance(line.ending, syntax.Win):
            holds = result is not None and list(result.winners) == bits(play.call(line)[1][0])
        else:
            holds = result is not None and result.ending == line.ending.outcome
        if not holds:
            raise error("example-failed", line.span, actual=actual)

    def _expect_decision(self, line: syntax.ExpectDecision) -> None:
        play = self.play
        while not (
            play.site
            and play.site.name == line.decision.text
            and play.subject == play.call(line)[1][0]
        ):
            if not self.skip_one(self.upcoming()):
                site = play.site
                actual = (
                    refusals.waiting_text(play.game.compiled, site, play.subject, play.legal)
                    if site
                    else play.outcome()
                )
                raise error("example-failed", line.span, actual=actual)

    def _refuse(self, line: syntax.Refuse) -> None:
        play = self.play
        self.reach(line.line)
        site, (value, span) = play.site, value_of(line.line)
        assert site
        option = site.option(value)
        if option is None and not isinstance(value, int):
            play.legal_option(value, span, span.text)  # a slip of the pen must not pass as refused
        if option in play.legal:
            raise error("example-failed.allowed", line.span)
        rule = refusals.refusing_rule(play.game.compiled, play.last, site, option)
        if line.rule and (rule is None or rule.name != line.rule.text):
            problem = error("example-failed.other-rule", line.rule.span, name=line.rule.text)
            raise problem.also(rule and rule.span, "this refuses it")


def run_example(
    stack: Stack, example: syntax.Example, extra: Setup, marks: bool = False
) -> Outcome:
    """One example under these files. `extra` has the options that the caller sets."""
    follower = None
    try:
        script = script_of(example.span.source, example.lines)
        setup = script.setup._replace(settings={**extra.settings, **script.setup.settings})
        game = Game(script.with_house_rules(stack), setup, script.steps, marks)
        follower = _ExampleFollower(start_for(script, game), script.steps)
        follower.follow_all()
    except UsageError:
        raise
    except RuleplayError as problem:
        if follower and isinstance(problem, GameFault) and follower.steps:
            line = follower.steps[min(follower.at, len(follower.steps) - 1)]
            problem = problem.also(line.span, "it happens after this line")
        return Outcome(example, "failed", problem.diagnostics, follower.play if follower else None)
    return Outcome(example, "passed", (), follower.play)


def _own_stack(stack: Stack, layer: Layer) -> Stack:
    return tuple(other for other in stack if other.source in (*layer.ancestors, layer.source))


def _variant(example: syntax.Example, own: Stack) -> str | None:
    named = (line.name.text for line in example.lines if isinstance(line, syntax.UseVariant))
    return next(named, next(iter(variants_of(own)), None))


def run_examples(stack: Stack, extra: Setup, marks: bool = False) -> Iterator[Outcome]:
    """The examples of every file. Those for a variant that is ruled out are passed over."""
    variants = [extra.variant] if extra.variant else list(variants_of(stack))
    for layer in stack:
        own = _own_stack(stack, layer)
        inherited = len(own) < len(stack)
        for example in layer.tree.declarations:
            if not isinstance(example, syntax.Example):
                continue
            variant = _variant(example, own)
            if variant in variants_of(own) and variant not in variants:
                continue
            outcome = run_example(stack, example, extra._replace(variant=variant), marks)
            if outcome.problems and (inherited or extra.settings):
                alone = run_example(own, example, Setup())
                outcome = alone if alone.problems else outcome._replace(status="changed")
            yield outcome._replace(inherited=inherited)
