"""Leads a play along the lines of a trace or an example, and verifies the effects in them."""

from collections.abc import Callable

from ruleplay.language import syntax, values
from ruleplay.language.diagnostics import RuleplayError, error, suggestion, unknown
from ruleplay.language.source import Span
from ruleplay.language.types import SetOf
from ruleplay.machine.instructions import join_words
from ruleplay.traces import history, refusals
from ruleplay.traces.history import Effect, Moment
from ruleplay.traces.play import Play

InputLine = syntax.RollLine | syntax.DealLine | syntax.DecisionLine
EffectLine = syntax.ChangeLine | syntax.SetChangeLine | syntax.RevealLine


def head_of(line: InputLine) -> str:
    """The part of an input before its colon, without quotes."""
    if isinstance(line, syntax.DecisionLine):
        return f"{line.player.text} {line.decision.text}"
    if isinstance(line, syntax.RollLine):
        return f"roll {line.die.text}"
    return f"deal {values.path_text(line.place)}"


def value_of(line: InputLine) -> tuple[values.Data, Span]:
    """What an input says after its colon, and where."""
    nodes = line.values if isinstance(line, syntax.DecisionLine) else (line.value,)
    last = nodes[-1].span
    return values.literals(nodes), nodes[0].span._replace(
        end_line=last.end_line, end_column=last.end_column
    )


class Follower:
    """Each line either moves the play on, is verified, or raises the error that says why not."""

    def __init__(self, play: Play, steps: syntax.Nodes) -> None:
        self.play = play
        self.steps = steps
        self.at = 0
        """The index of the line being followed."""
        self._unmatched: list[Effect | Moment] = []
        """The effects and turns since the last input line that no line has claimed or passed."""
        self._seen: Moment | None = None

    def follow_all(self) -> None:
        """Every line, and then whatever needs no input."""
        while self.at < len(self.steps):
            self.follow(self.steps[self.at])
            self.at += 1
        self.skip_to(None)

    def follow(self, line: syntax.Node) -> None:
        """One line."""
        if isinstance(line, InputLine):
            self.reach(line)
            value, span = value_of(line)
            option = self.play.legal_option(value, span, span.text)
            self._unmatched, self._seen = [], self.play.last
            self.play.answer(option)
        elif isinstance(line, syntax.Given):
            self.skip_to(line)
            if not self.play.held:
                raise (
                    self._not_here(line)
                    if self.play.holding
                    else error("misplaced.given", line.span)
                )
            self.play.give(line)
        elif isinstance(line, syntax.TurnHeading):
            self._turn(line)
        elif isinstance(line, EffectLine):
            self._effect(line)

    def omitted(self) -> int | None:
        """The answer to the waiting input, if a reader may leave its line out."""
        legal = self.play.legal
        return legal[0] if len(legal) == 1 else None

    def matches(self, line: syntax.Node | None) -> bool:
        """Whether the game is waiting for this line, whatever value it gives."""
        play = self.play
        if isinstance(line, syntax.Given):
            return play.held
        if not isinstance(line, InputLine) or play.site is None:
            return False
        return head_of(line) == history.input_head(
            play.game.compiled, play.site, play.subject, quoted=False
        )

    def skip_one(self, upcoming: syntax.Node | None) -> bool:
        """Goes past one thing that needs no line, unless the upcoming line is for it."""
        if self.matches(upcoming):
            return False
        if self.play.held:
            self.play.release()
            return True
        option = self.omitted()
        if option is not None:
            self.play.answer(option)
        return option is not None

    def skip_to(self, upcoming: syntax.Node | None) -> None:
        """Goes past everything that needs no line."""
        while self.skip_one(upcoming):
            pass

    def upcoming(self) -> syntax.Node | None:
        """The next line that moves the game on."""
        for index in range(self.at + 1, len(self.steps)):
            line = self.steps[index]
            if isinstance(line, InputLine | syntax.Given | syntax.TurnHeading | syntax.Refuse):
                return line.line if isinstance(line, syntax.Refuse) else line
        return None

    def reach(self, line: InputLine) -> None:
        """Brings the game to where it waits for this line."""
        self.skip_to(line)
        if not self.matches(line):
            raise self._not_here(line)

    def _not_here(self, line: syntax.Node) -> RuleplayError:
        play, game = self.play, self.play.game.compiled
        if play.site is None:
            return error("surplus-input", line.span, result=play.outcome())
        waiting = refusals.waiting_text(game, play.site, play.subject, play.legal)
        if isinstance(line, syntax.DecisionLine):
            for what, word, known in (
                ("player", line.player, play.game.players),
                (
                    "decision",
                    line.decision,
                    [site.name for site in game.sites if site.kind == "decision"],
                ),
            ):
                if word.text not in known:
                    hint = f"{suggestion(word.text, known)} {waiting}"
                    return error("unknown-name", word.span, what=what, name=word.text, hint=hint)
        if isinstance(line, syntax.RollLine) and line.die.text not in game.dice:
            hint = f"{suggestion(line.die.text, list(game.dice))} {waiting}"
            return error("unknown-name", line.die.span, what="die", name=line.die.text, hint=hint)
        because = f"{play.site.sentence} ({play.site.span})" if play.site.sentence else ""
        return error("unexpected-input", line.span, because, waiting=waiting)

    def _catch_up(self) -> None:
        """Adds what has happened since the last look to the unmatched."""
        fresh: list[Moment] = []
        moment: Moment | None = self.play.last
        while moment and moment is not self._seen:
            fresh.append(moment)
            moment = moment.previous
        for moment in reversed(fresh):
            self._unmatched += [moment] if moment.kind == "turn" else []
            self._unmatched += history.effects(self.play.game.compiled, moment)
        self._seen = self.play.last

    def _claim(self, find: Callable[[int], int | None], upcoming: syntax.Node | None) -> bool:
        """Looks for something among the unmatched, going past omitted inputs if need be."""
        looked = 0
        while True:
            self._catch_up()
            found = find(looked)
            if found is not None:
                del self._unmatched[: found + 1]
                return True
            looked = len(self._unmatched)
            if not self.skip_one(upcoming):
                return False

    def _turn(self, line: syntax.TurnHeading) -> None:
        play, begun = self.play, list[Moment]()

        def find(start: int) -> int | None:
            for index in range(start, len(self._unmatched)):
                turn = self._unmatched[index]
                if isinstance(turn, Moment):
                    begun.append(turn)
                    if turn.position.turns >= line.number.value:
                        return index
            return None

        found = self._claim(find, None)
        if not found and not begun and play.turns < line.number.value:
            raise self._not_here(line)
        number, seat = (
            (begun[-1].position.turns, begun[-1].subject) if begun else (play.turns, play.active)
        )
        name = play.game.players[seat]
        if not found or number != line.number.value or (line.player and line.player.text != name):
            raise error(
                "different-turn", line.span, actual=f"It is turn {number}, and {name} plays."
            )

    def _effect(self, line: EffectLine) -> None:
        game, path = self.play.game.compiled, values.path_text(line.place)

        def same_place() -> list[tuple[int, Effect]]:
            pairs = enumerate(self._unmatched)
            return [
                (i, e) for i, e in pairs if isinstance(e, Effect) and e.path(quoted=False) == path
            ]

        if self._claim(lambda _start: _fitting(line, same_place()), self.upcoming()):
            return
        if nearest := same_place():
            effect = nearest[0][1]
            because = f"{effect.note.sentence} ({effect.note.span})".strip()
            raise error(
                "different-effect", line.span, because, actual=f'They give "{effect.text(game)}".'
            )
        known = self.play.values()
        if path not in known and not isinstance(line, syntax.RevealLine):
            raise unknown("attribute", path, line.place.span, known)
        others = [f'"{e.text(game)}"' for e in self._unmatched[:3] if isinstance(e, Effect)]
        rest = f" Here they give {', then '.join(others)}." if others else ""
        raise error(
            "different-effect", line.span, actual=f"They do not change {path} at this point.{rest}"
        )


def _fitting(line: EffectLine, candidates: list[tuple[int, Effect]]) -> int | None:
    """The index of the effect that a line tells. One line may sum up several changes in a row."""
    begun = False
    for index, effect in candidates:
        of = effect.note.attribute.type if effect.note.attribute else effect.note.type
        assert of
        if isinstance(line, syntax.RevealLine):
            if (
                effect.kind == "reveal"
                and values.encode(of, values.literal(line.value)) == effect.new
            ):
                return index
        elif isinstance(line, syntax.SetChangeLine):
            words = (
                values.encode(of, tuple(map(values.literal, line.values)))
                if isinstance(of, SetOf)
                else None
            )
            if effect.kind == line.direction and words and join_words(words) == effect.difference:
                return index
        elif effect.kind != "reveal":
            begun = begun or values.encode(of, values.literal(line.old)) == effect.old
            if begun and values.encode(of, values.literal(line.new)) == effect.new:
                return index
    return None
