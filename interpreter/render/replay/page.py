"""Puts the replay page together."""

import base64
import hashlib
import json
import re

from markupsafe import Markup

from ruleplay.diagnostics.words import Phrase, joined, say
from ruleplay.render.narration.narrator import Narrator
from ruleplay.render.replay.frames import Film, Numbering
from ruleplay.render.replay.steps import Line, LineKind, Reason, Step, steps_of
from ruleplay.render.templating import asset, render
from ruleplay.render.wording import house_rule_titles, option_text
from ruleplay.runtime.game import Game
from ruleplay.traces.replay import Replay


def replay_page(found: Replay, seat: int | None = None) -> str:
    """The game as it was played, and as it is re-judged if it is. With a seat, as that player saw
    it: nothing in the page depends on what they did not see."""
    courses = [found.recorded, found] if found.recorded else [found]
    fragments: Numbering[Markup] = Numbering()
    reasons: Numbering[Reason] = Numbering()
    reasons(Reason())
    games = [course.play.game for course in courses]
    steps = [_steps(course, seat) for course in courses]
    films = [Film(g.compiled, s, seat, fragments) for g, s in zip(games, steps, strict=True)]
    for line in (line for course in steps for step in course for line in step.lines):
        reasons(line.reason)
    parting = _parting(*steps) if len(courses) > 1 else None
    script = _script()
    return render(
        "replay.html",
        title=games[0].title,
        players=games[0].players,
        seen_by=None if seat is None else games[0].players[seat],
        courses=[
            {"film": film, "steps": own, "rules": _rules_in_force(game, games)}
            for film, own, game in zip(films, steps, games, strict=True)
        ],
        parting=parting,
        parting_turn=parting and steps[0][parting].turn,
        last=max(map(len, steps)) - 1,
        fragments=list(fragments.numbers),
        reasons=reasons.numbers,
        data={
            "films": [film.data for film in films],
            "reasons": list(reasons.numbers),
            "parting": parting,
        },
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _script() -> Markup:
    """A key in angle brackets becomes its phrase, with the script's own variables as facts."""
    facts = {"turn": "${turn}", "step": "${step}", "last": "${lastStep}"}
    phrases = re.compile(r"<(replay/[\w-]+)>")
    return Markup(
        phrases.sub(lambda key: json.dumps(say(key[1], **facts))[1:-1], asset("replay.js"))
    )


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
        why = "" if untold else joined([found.message, *map(_uncited, found.reasons)])
        lines.append(Line(LineKind.CLOSING, text, Reason(why)))
    return steps


def _uncited(reason: object) -> object:
    """Without the path of a rule file, which is no business of the page's readers."""
    if not isinstance(reason, Phrase):
        return reason
    if reason.key == "refusal/cited":
        return reason.facts["sentence"]
    return Phrase(reason.key, **{name: _uncited(fact) for name, fact in reason.facts.items()})


def _parting(played: list[Step], judged: list[Step]) -> int | None:
    """The first step that reads differently. A last step has a closing line, so lengths count."""
    for number, pair in enumerate(zip(played, judged, strict=False)):
        one, other = ([line.text for line in step.lines] for step in pair)
        if one != other:
            return number
    return None


def _rules_in_force(game: Game, games: list[Game]) -> list[str]:
    """The variant, the house rules, and the options that are set or that differ."""
    found = [say("page/variant", name=game.variant)] if game.variant else []
    found += house_rule_titles(game.compiled.tree)
    for name, option in game.compiled.options.items():
        differs = any(other.options.get(name) != game.options[name] for other in games)
        if differs or option.words != option.default:
            found.append(f"{name} = {option_text(option)}")
    return found
