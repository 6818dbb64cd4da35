"""Judges the `expect` and `refuse` lines of an example, and says what was there instead."""

from contextlib import suppress
from itertools import takewhile

from ruleplay.compiler.check.examples import parts_of
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.machine.instructions import bits
from ruleplay.model import values
from ruleplay.model.brought import FINAL_PLACE
from ruleplay.model.inputs import SiteKind
from ruleplay.runtime import history, notation, refusals
from ruleplay.runtime.effects import EffectKind, effects_of
from ruleplay.runtime.history import MomentKind
from ruleplay.runtime.play import Play
from ruleplay.runtime.wide_refusals import names_are_known
from ruleplay.syntax import tree as syntax
from ruleplay.traces.follow import Follower
from ruleplay.traces.lines import InputLine, head_of, value_of

_MOST_CHOICES_MADE = 1000
"""A set-up that goes on asking for as long as it gets the first option must not hang."""
_ONLY_TRUTHS = (syntax.Logic, syntax.NegationOf, syntax.Compare)
_EXPECTATIONS = (syntax.Expect, syntax.ExpectEnding, syntax.ExpectPlaying, syntax.ExpectDecision)


class ExampleFollower(Follower):
    """Follows the lines of a trace, and those that only an example has."""

    def __init__(self, play: Play, steps: syntax.Nodes) -> None:
        super().__init__(play, steps)
        self.refusals: set[Span] = set()
        """Each `must` and `prefer` that a `refuse` line has run into."""
        self.worked_out: set[int] = set()
        """The notes of the definitions that an `expect` line has used."""
        self.judged: list[tuple[syntax.Node, history.Moment]] = []
        """Each `expect` line that held, and when."""
        self._choices_made = 0
        self._filled_in: set[str] = set()
        """The heads of the set-up's inputs that the example has left out."""
        self._visits: dict[object, dict[int, history.Moment]] = {}

    def omitted(self) -> int | None:
        """What an example leaves out of the set-up's rolls and deals takes its first outcome, or
        the next one if that has led back here, as a tie does that is rolled again."""
        site = self.play.site
        if site and site.kind is not SiteKind.DECISION and self.play.holding:
            moment, legal = self.play.last, self.play.legal
            visits = self._visits.setdefault((self.at, moment.position.state), {})
            visits[id(moment)] = moment
            self._filled_in.add(self.play.head)
            return legal[(len(visits) - 1) % len(legal)]
        return super().omitted()

    def skip_one(self, upcoming: syntax.Node | None) -> bool:
        """On the way to a `given`, the set-up's decisions take their first option."""
        play = self.play
        if super().skip_one(upcoming):
            return True
        in_set_up = isinstance(upcoming, syntax.Given) and play.holding and play.site
        if not in_set_up or self._choices_made == _MOST_CHOICES_MADE:
            return False
        self._choices_made += 1
        self._filled_in.add(play.head)
        play.answer(play.option_by(lambda at: play.game.executor.options(at.state)[0][0]))
        return True

    def matches(self, line: syntax.Node | None) -> bool:
        """A decision that is expected is waited for, even if it has only one option."""
        if not isinstance(line, syntax.ExpectDecision):
            return super().matches(line)
        play, site = self.play, self.play.site
        named = site is not None and (site.kind, site.name) == (
            SiteKind.DECISION,
            line.decision.text,
        )
        return named and play.subject == play.call(line)[1][0]

    def upcoming(self) -> syntax.Node | None:
        """The next line that moves the game on, or that names the next decision."""
        following = super().upcoming()
        for line in self.steps[self.at + 1 :]:
            if following is (line.line if isinstance(line, syntax.Refuse) else line):
                break
            if isinstance(line, syntax.ExpectDecision):
                return line
        return following

    def follow(self, line: syntax.Node) -> None:
        """One line."""
        if isinstance(line, syntax.Refuse):
            self._refuse(line)
        elif isinstance(line, syntax.Expect):
            self.skip_to(self.upcoming())
            play = _with_all_places(self.play)
            if not play.call(line, lambda told: self.worked_out.add(told[0]))[1][0]:
                raise _untrue(play, line.condition)
        elif isinstance(line, syntax.ExpectEnding | syntax.ExpectPlaying):
            self.skip_to(self.upcoming())
            if not _ends_as_expected(self.play, line):
                raise _otherwise(self.play, line)
        elif isinstance(line, syntax.ExpectDecision):
            while not self.matches(line):
                if not self.skip_one(super().upcoming()):
                    raise _otherwise(self.play, line)
        else:
            super().follow(line)
        if isinstance(line, _EXPECTATIONS):
            self.judged.append((line, self.play.last))

    def _not_here(self, line: syntax.Node) -> RuleplayError:
        above = takewhile(lambda one: not isinstance(one, InputLine), self.steps[: self.at][::-1])
        givens = [one for one in above if isinstance(one, syntax.Given)]
        if givens and isinstance(line, InputLine) and head_of(line) in self._filled_in:
            problem = error("misplaced.below-given", line.span)
            return problem.also(givens[-1].span, Phrase("label/the-set-up-ends-here"))
        return super()._not_here(line)

    def _refuse(self, line: syntax.Refuse) -> None:
        play, game = self.play, self.play.game.compiled
        self.reach(line.line)
        site, (value, span) = play.site, value_of(line.line)
        assert site
        option = play.option_meant(value)
        if option is None and not names_are_known(site, value):
            play.legal_option(value, span, span.text)  # a slip of the pen must not pass as refused
        if option in play.legal:
            options = Phrase("expect/all", items=[*map(site.text, play.legal)])
            if site.parts[1:] or site.wide:
                options = refusals.options_text(site, play.legal)
            raise error("example-failed.allowed", line.span, options=options)
        rule = refusals.refusing_rule(game, play.last, site, option, knows_all=True)
        if line.rule and (rule is None or rule.name != line.rule.text):
            actual = Phrase("expect/no-option")
            if rule:
                actual = Phrase("expect/by-rule" if rule.name else "expect/by-plan", name=rule.name)
            known = [name for sort, name in game.tree.declarations if sort == "rule"]
            name = line.rule.text
            hint = "" if name in known else Phrase("expect/no-rule", hint=suggestion(name, known))
            problem = error(
                "example-failed.other-rule", line.rule.span, name=name, actual=actual, hint=hint
            )
            raise problem.also(rule.span if rule else None, Phrase("expect/refused-here"))
        if rule:
            self.refusals.add(rule.span)


def _with_all_places(play: Play) -> Play:
    """Once the game is over, `final_place` is each player's place in the result."""
    attributes = (one for one in play.game.compiled.attributes if one.name == FINAL_PLACE)
    attribute, result = next(attributes, None), play.result
    if not (result and result.places and attribute and play.game.compiled.scoring.has_leavers):
        return play
    state, first = list(play.position.state), attribute.address or 0
    state[first : first + attribute.count] = result.places
    return play.at(play.last._replace(position=play.position._replace(state=tuple(state))))


def _ends_as_expected(play: Play, line: syntax.ExpectEnding | syntax.ExpectPlaying) -> bool:
    result = play.result
    if result is None or isinstance(line, syntax.ExpectPlaying):
        return result is None and isinstance(line, syntax.ExpectPlaying)
    if isinstance(line.ending, syntax.Win):
        return list(result.winners) == bits(play.call(line)[1][0])
    return result.ending == line.ending.outcome


def _standing(play: Play) -> Phrase:
    """A clause on how the game stands."""
    site, result = play.site, play.result
    if site:
        head = notation.input_head(play.game.compiled, site, play.subject)
        return Phrase("expect/waiting", head=head, when=notation.during(play.turns))
    if result is None:
        return Phrase("expect/goes-on" if play.turns else "expect/not-begun")
    names = [play.game.players[seat] for seat in result.winners]
    return Phrase(f"expect/{result.ending}", winners=names, count=len(names))


def _otherwise(play: Play, line: syntax.Node) -> RuleplayError:
    """The error for a line on how the game should stand."""
    expected = line.span.text.removeprefix("expect").strip()
    hint: Text = ""
    if isinstance(line, syntax.ExpectDecision):
        known = [site.name for site in play.game.compiled.sites if site.kind is SiteKind.DECISION]
        if line.decision.text not in known:
            hint = Phrase("expect/no-decision", hint=suggestion(line.decision.text, known))
    return error("example-failed", line.span, expected=expected, actual=_standing(play), hint=hint)


def _shown(play: Play, part: syntax.Node) -> str | None:
    """The value of a part of a condition, if it has one here."""
    _, of = play.game.compiled.routines.get(part, (0, None))
    with suppress(RuleplayError):
        return values.show(of, play.call(part)[1]) if of else None
    return None


def _untrue(play: Play, condition: syntax.Node) -> RuleplayError:
    """The error for a condition: its first part that fails, and the values in that part."""
    while isinstance(condition, syntax.Logic) and condition.operator == "and":
        condition = condition.right if _shown(play, condition.left) == "yes" else condition.left
    facts = {
        part.span.text: shown
        for part in parts_of(condition)
        if not isinstance(part, _ONLY_TRUTHS)
        and (shown := _shown(play, part))
        and shown.strip('"') != part.span.text.strip('"')
    }
    span = condition.span
    told = [
        Phrase("expect/is", part=text, value=facts[text]) for text in facts if text != span.text
    ]
    return error(
        "example-failed",
        span,
        _last_change(play, facts),
        expected=span.text + " ..." * (span.end_line > span.line),
        actual=Phrase("expect/all", items=told) if told else Phrase("expect/not-so"),
        hint=Phrase("expect/at-this-line", standing=_standing(play)),
    )


def _last_change(play: Play, facts: dict[str, str]) -> Text:
    """The rule that last changed one of the attributes that a condition names."""
    for moment in history.backwards(play.last):
        if moment.kind is MomentKind.GIVEN:
            break
        for effect in reversed([*effects_of(play.game.compiled, moment)]):
            target = effect.note.target
            paths = [effect.path(), *([target.path(effect.receiver)] if target else [])]
            if effect.kind is not EffectKind.REVEAL and (
                path := next(filter(facts.get, paths), "")
            ):
                rule = {
                    "place": effect.note.span,
                    "sentence": play.game.compiled.words.later(effect.note.sentence),
                }
                return Phrase("expect/last-changed", path=path, **rule)
    return ""
