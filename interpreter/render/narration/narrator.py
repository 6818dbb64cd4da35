"""The narrator. It is given nothing but what a seat observed."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, takewhile

import attrs

from ruleplay.diagnostics.words import Phrase, joined
from ruleplay.model.compiled import Compiled, NoteKind
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.render.narration.card_words import CardWords
from ruleplay.render.narration.causes import Cause
from ruleplay.render.narration.change_words import ChangeWords
from ruleplay.render.narration.happenings import Chosen, Happening, Passed, Role, Rolled, Said
from ruleplay.render.narration.names import Names
from ruleplay.render.narration.reader import Reader
from ruleplay.render.narration.usual_words import Ahead, DiceWords, Worded
from ruleplay.runtime import history
from ruleplay.runtime.effects import EffectKind
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.play import Play

_Line = tuple[int, Said, list[Cause]]
"""With the place of the last moment that it tells of."""


@attrs.frozen
class Sentence:
    """One step of a game in words. `kind` is "turn", "input", "effect" or "closing"."""

    text: str
    kind: str
    turn: int
    moment: int
    """How many inputs had been made when it was true."""
    seat: int | None = None
    """The player whom it is about, if it is about one."""
    rule: str = ""
    """The sentence of the rule that caused it, unless that would betray a secret."""
    place: str = ""
    """The file and the line of that rule."""


def narrate(play: Play, seat: int | None = None) -> tuple[Sentence, ...]:
    """A game so far as a seat saw it; without one, with every secret."""
    play.check_seat(seat)
    narrator = Narrator(play.game.compiled, seat)
    told = [one for some in narrator.tell(history.moments(play.last)) for one in some]
    return (*told, narrator.ending(play)) if play.result else tuple(told)


class Narrator:
    """For one seat; None sees everything."""

    def __init__(self, game: Compiled, seat: int | None) -> None:
        self._game, self._names = game, Names(game)
        self._reader = Reader(game, seat, self._names)
        self._dice, self._cards = DiceWords(game, self._names), CardWords(game, self._names)
        self._changes = ChangeWords(game, self._names)
        self._last_told: Moment | None = None

    def tell(
        self, moments: Sequence[Moment], passed_over: Container[int] = (), before: int | None = None
    ) -> list[list[Sentence]]:
        """For each of some moments in a row, the sentences that end with it. Those whose ids are
        `passed_over` get none. `before` spares counting the earlier inputs."""
        if not moments:
            return []
        self._catch_up(moments[0])
        happenings: list[Happening] = []
        for at, moment in enumerate(moments):
            found = self._reader.read(at, moment)
            happenings += () if id(moment) in passed_over else found
        self._last_told = moments[-1]
        if before is None:
            before = sum(bool(one.site) for one in history.backwards(moments[0].previous))
        inputs = [*accumulate((bool(one.site) for one in moments), initial=before)][1:]
        told: list[list[Sentence]] = [[] for _ in moments]
        for at, said, causes in self._with_idle_turns(moments, self._lines(happenings)):
            told[at].append(self._sentence(said, causes, moments[at].position.turns, inputs[at]))
        return told

    def _catch_up(self, first: Moment) -> None:
        """A sentence may name what was chosen earlier in its turn."""
        last, self._last_told = self._last_told, None
        if first.previous is last:
            return
        turn = first.position.turns
        earlier = history.backwards(first.previous)
        for moment in reversed([*takewhile(lambda one: one.position.turns == turn, earlier)]):
            self._reader.read(0, moment)

    def attempt(self, before: Moment, site: Site, subject: int, option: int) -> str:
        """An input that is not made, on its own."""
        tried = Moment(before, MomentKind.INPUT, before.position, [], site, subject, option)
        self._catch_up(tried)
        lines = self._lines(self._reader.read(0, tried))
        if not lines and site.kind is SiteKind.DECISION:
            lines = self._lines(self._reader.decision(site, subject, option, Cause(), usual=True))
        return joined(self._capitalised(str(said.text)) for _, said, _ in lines)

    def ending(self, play: Play) -> Sentence:
        """How the game stands, with the rule that has ended it, if one has."""
        notes = (self._game.notes[one[0]] for one in play.last.told)
        causes = [self._reader.causes.of(n, play.turns) for n in notes if n.kind is NoteKind.END]
        inputs = sum(bool(one.site) for one in history.backwards(play.last))
        winner, *others = (play.result and play.result.winners) or (None,)
        said = Said(play.standing, Role.CLOSING, None if others else winner)
        return self._sentence(said, causes[:1], play.turns, inputs)

    def _lines(self, happenings: list[Happening]) -> list[_Line]:
        lines: list[_Line] = []
        at, choice = 0, None  # the line of a choice that a later one may stand for
        while at < len(happenings):
            taken, sentences = self._word(Ahead(happenings, at))
            run, at = happenings[at : at + taken], at + taken
            for said in sentences:
                causes = [one.cause for one in run]
                if choice is not None and lines[choice][0] == run[0].at:
                    _, chosen, earlier = lines[choice]
                    if _carries_out(said, chosen) and run[-1].at == run[0].at:
                        both = said._replace(role=Role.INPUT, seat=chosen.seat)
                        lines[choice], choice = (run[0].at, both, earlier + causes), None
                        continue
                if not (lines and said.text == lines[-1][1].text and _is_said_once(said)):
                    lines.append((run[-1].at, said, causes))
            choice = len(lines) - 1 if isinstance(run[0].what, Chosen) else choice
        return lines

    def _word(self, ahead: Ahead) -> Worded:
        what = ahead.first.what
        if isinstance(what, Said | Chosen):
            return 1, [what if isinstance(what, Said) else what.said]
        if isinstance(what, Rolled):
            return self._dice.word(ahead)
        if isinstance(what, Passed):
            taken, said = self._cards.moved(ahead)
            return taken, said if what.source else [one._replace(role=Role.INPUT) for one in said]
        if what.kind is EffectKind.SHUFFLED:
            return 1, [self._cards.shuffled(what)]
        if what.kind is EffectKind.REVEAL and what.note.attribute:
            return 1, [self._cards.shown(what)]
        if what.kind is EffectKind.REVEAL:
            return self._cards.values_shown(ahead)
        return self._changes.word(ahead, what)

    def _with_idle_turns(self, moments: Sequence[Moment], lines: list[_Line]) -> Iterator[_Line]:
        """A turn in which nothing happens says so, and why if the seat may know."""
        causes = self._reader.causes
        for number, (at, said, own) in enumerate(lines):
            yield at, said, own
            following = lines[number + 1] if lines[number + 1 : number + 2] else None
            if following and following[0] == at + 1 and said.role is following[1].role is Role.TURN:
                notes = (self._game.notes[one[0]] for one in moments[at].told if not causes.careful)
                why = [causes.of(note, 1) for note in notes if note.kind is NoteKind.JUMP]
                idle = Phrase("narration/idle", player=self._names.player(moments[at].subject))
                yield at, Said(idle, Role.EFFECT, said.seat), why

    def _sentence(self, said: Said, causes: list[Cause], turn: int, inputs: int) -> Sentence:
        rules = joined(map(self._game.words.text, dict.fromkeys(one.sentence for one in causes)))
        place = next((one.place for one in causes if one.place), "")
        text = self._capitalised(str(said.text))
        return Sentence(text, str(said.role), turn, inputs, said.seat, rules, place)

    def _capitalised(self, text: str) -> str:
        """Players and fields such as `b2` keep their spelling."""
        first = re.match(r"\w*", text)
        word = first[0] if first else ""
        keeps = any(str(name).partition(" ")[0] == word for name in self._game.players.members)
        return text if keeps or not word.isalpha() else text[0].upper() + text[1:]


def _carries_out(said: Said, chosen: Said) -> bool:
    """Whether a sentence names all that was chosen, so that it can stand for the choice."""
    return bool(chosen.names) and chosen.names <= said.names and said.seat in (None, chosen.seat)


def _is_said_once(said: Said) -> bool:
    """Whether saying it twice in a row would add nothing."""
    return isinstance(said.text, Phrase) and said.text.key in (
        "narration/given",
        "narration/card-text",
    )
