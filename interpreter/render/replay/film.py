"""A replay for the page's player: each step's words, and what it changes in the scene."""

from collections.abc import Iterator

from ruleplay.diagnostics.report import printable
from ruleplay.diagnostics.words import joined, say
from ruleplay.render.narration.happenings import Role
from ruleplay.render.narration.narrator import Narrator
from ruleplay.render.numbering import Numbering
from ruleplay.render.replay.steps import Line, Reason, Step, steps_of
from ruleplay.render.table.patches import patch
from ruleplay.render.table.stage import Stage
from ruleplay.render.table.things import Json
from ruleplay.render.wording import house_rule_titles, option_text, uncited
from ruleplay.runtime.game import Game
from ruleplay.traces.playtest_notes import Remark
from ruleplay.traces.replay import Replay


class Film:
    """The game as it was played, and as it is re-judged if it is. With a seat, as that player saw
    it: nothing in it depends on what they did not see."""

    def __init__(self, found: Replay, seat: int | None = None) -> None:
        self._courses = [found.recorded, found] if found.recorded else [found]
        self._seat, self._reasons = seat, Numbering[Reason]()
        self.steps = [_steps(course, seat) for course in self._courses]

    def as_json(self) -> Json:
        """`Film` in the page's film.ts."""
        games = [course.play.game for course in self._courses]
        courses = [
            {"rules": _rules_in_force(course.play.game, games), "steps": [*self._shot(course, own)]}
            for course, own in zip(self._courses, self.steps, strict=True)
        ]
        return {
            "title": games[0].title,
            "players": [*games[0].players],
            "seat": self._seat,
            "courses": courses,
            "reasons": [[*map(printable, reason)] for reason in self._reasons.numbers],
            "parting": _parting(*self.steps) if self.steps[1:] else None,
        }

    def _shot(self, course: Replay, steps: list[Step]) -> Iterator[Json]:
        stage, before = Stage(course.play.game.compiled, self._seat, told=False), None
        remarks = _remarks(course, steps) if self._seat is None else {}
        for number, step in enumerate(steps):
            scene = {**stage.scene(course.play.at(step.moments[-1]))}
            if self._seat is not None and step is steps[-1]:
                scene["waiting"] = None  # No line shows it, and it may follow from a secret.
            lines = [[kind, printable(text), self._reasons(why)] for kind, text, why in step.lines]
            shot = {"turn": step.turn, "lines": lines, "patch": patch(before, scene)}
            yield shot | ({"remarks": remarks[number]} if number in remarks else {})
            before = scene


def _steps(course: Replay, seat: int | None) -> list[Step]:
    play, game = course.play, course.play.game.compiled
    narrator = Narrator(game, seat)
    steps = steps_of(narrator, play.last)
    lines, stop = steps[-1].lines, course.stop
    if play.result or stop is None:
        lines.append(Line.of(narrator.ending(play)))
    if stop:
        text = say("replay/stops-at" if stop.line else "replay/stops", line=stop.line)
        found = stop.diagnostic
        untold = found.key == "hidden-value.slip"
        why = "" if untold else joined([found.message, *map(uncited, found.reasons)])
        lines.append(Line(Role.CLOSING, text, Reason(why)))
    return steps


def _remarks(course: Replay, steps: list[Step]) -> dict[int, list[Json]]:
    """Those of playtesters, by step. They may tell a secret, so a player's film has none."""
    comments, found = course.comments(), dict[int, list[Json]]()
    pinned = [(0, comments.top)]
    pinned += [(at, comments.at(m)[0]) for at, step in enumerate(steps) for m in step.moments]
    for at, texts in [*pinned, (len(steps) - 1, comments.bottom)]:
        for remark in filter(None, (Remark.of(text, course.play.game.players) for text in texts)):
            found.setdefault(at, []).append({"seat": remark.seat, "text": printable(remark.text)})
    return found


def _parting(played: list[Step], judged: list[Step]) -> int | None:
    """The first step that reads differently. A last step has a closing line, so lengths count."""
    for number, pair in enumerate(zip(played, judged, strict=False)):
        one, other = ([line.text for line in step.lines] for step in pair)
        if one != other:
            return number
    return None


def _rules_in_force(game: Game, games: list[Game]) -> list[str]:
    """The variant, the house rules, and the options that are set or that differ."""
    variant = game.variant and game.compiled.words.name(game.variant)
    found = [say("page/variant", name=variant)] if variant else []
    found += house_rule_titles(game.compiled.tree)
    for name, option in game.compiled.options.items():
        differs = any(other.options.get(name) != game.options[name] for other in games)
        if differs or option.words != option.default:
            found.append(f"{name} = {option_text(option)}")
    return found
