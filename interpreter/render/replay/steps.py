"""Cuts a game into steps: the set-up, and then each input with what followed from it."""

from typing import NamedTuple

from ruleplay.render.narration.happenings import Role
from ruleplay.render.narration.narrator import Narrator, Sentence
from ruleplay.runtime import history
from ruleplay.runtime.history import Moment, MomentKind


class Reason(NamedTuple):
    """A sentence of the rules, and the file and line of what it speaks for."""

    sentence: str = ""
    place: str = ""


class Line(NamedTuple):
    """A sentence of the narration."""

    kind: Role
    text: str
    reason: Reason = Reason()

    @classmethod
    def of(cls, sentence: Sentence) -> "Line":
        """As the page keeps it."""
        return cls(Role(sentence.kind), sentence.text, Reason(sentence.rule, sentence.place))


class Step(NamedTuple):
    """`turn` is 0 for the set-up."""

    turn: int
    moments: list[Moment]
    lines: list[Line]


def steps_of(narrator: Narrator, last: Moment) -> list[Step]:
    """A turn's heading shares the step of its first input, unless something happens before.
    Inputs that share a sentence share a step too."""
    steps, moments = [Step(0, [], [])], history.moments(last)
    untold: list[Moment] = []
    for moment, sentences in zip(moments, narrator.tell(moments), strict=True):
        turn, _, lines = steps[-1]
        if moment.kind is MomentKind.TURN:
            steps[-1].moments.extend(untold)
            steps.append(Step(moment.position.turns, [], []))
            untold = []
        elif turn and sentences and lines[-1].kind is not Role.TURN:
            steps.append(Step(turn, [], []))
        untold.append(moment)
        if sentences:
            steps[-1].moments.extend(untold)
            steps[-1].lines.extend(map(Line.of, sentences))
            untold = []
    steps[-1].moments.extend(untold)
    return steps
