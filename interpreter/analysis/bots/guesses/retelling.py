"""Plays a game again with guessed options in the place of those that a seat did not see."""

from itertools import groupby

from ruleplay.analysis.bots.guesses import givens
from ruleplay.analysis.bots.guesses.evidence import (
    COLUMNS,
    EDIT,
    FIRST,
    INPUT,
    LENGTH,
    OPTION,
    SORT,
    Recorder,
)
from ruleplay.machine.instructions import State
from ruleplay.machine.native.kernels import Ints, ints
from ruleplay.machine.native.rows import STATE
from ruleplay.runtime.history import UNSEEN, Moment, MomentKind, moments
from ruleplay.runtime.play import Play


class Retelling:
    """For a play as it stands."""

    def __init__(self, play: Play, recorder: Recorder) -> None:
        evidence = recorder.evidence
        self._play, self._game, self._words = play.copy(), evidence.game, evidence.words.copy()
        self._steps = evidence.steps.reshape(-1, COLUMNS)[: recorder.step_count].tolist()

    def played(self, hidden: Ints) -> Play:
        """With an option for each hidden input."""
        guessed = iter(hidden.tolist())
        steps = [(s, next(guessed) if s[OPTION] == UNSEEN else s[OPTION]) for s in self._steps]
        options = (option for step, option in steps if step[SORT] == INPUT)
        runs = groupby(steps, lambda pair: pair[0][SORT] == EDIT)
        edits = (list(run) for are_edits, run in runs if are_edits)
        first, *rest = moments(self._play.last)
        twin = self._play.at(first)
        for moment in rest:
            twin.max_turns = moment.position.turns
            if moment.kind is MomentKind.INPUT:
                twin.answer(twin.option_by(lambda _position: next(options)))
            elif moment.kind is MomentKind.TURN:
                twin.release()
            else:
                goes_on = twin.last.kind is MomentKind.GIVEN
                state = twin.position.state
                _give(twin, moment, state if goes_on else self._edited(state, next(edits)))
        twin.max_turns, twin.holding = self._play.max_turns, self._play.holding
        return twin

    def _edited(self, state: State, edits: list[tuple[list[int], int]]) -> State:
        row = ints(self._game.width)
        row[STATE : self._game.args_at] = state
        for step, option in edits:
            givens.edit(self._game, row, self._words[step[FIRST] :], step[LENGTH], option)
        return tuple(row[STATE : self._game.args_at].tolist())


def _give(twin: Play, line: Moment, state: State) -> None:
    before = twin.position
    places = [(one, owner) for one in twin.game.compiled.attributes for owner in range(one.count)]
    arranged = tuple(
        ((attribute, owner), words)
        for attribute, owner in places
        if (words := attribute.words(state, owner)) != attribute.words(before.state, owner)
    )
    position = before._replace(state=state)
    twin.last = line._replace(previous=twin.last, position=position, arranged=arranged)
