"""Moving by touch. The page sends all that was touched so far, so nothing is kept in between."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import prod
from typing import NamedTuple

from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.words import joined, say
from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import bounds
from ruleplay.render.table.places import kind_touched, places_of
from ruleplay.render.table.prompts import CHANCE, DONE, WAY_OUT, Prompts
from ruleplay.render.table.stage import Stage
from ruleplay.render.table.steps import Step
from ruleplay.render.table.things import Json, sort_of, thing
from ruleplay.render.wording import uncited
from ruleplay.runtime import refusals
from ruleplay.runtime.audiences import deals_in_secret
from ruleplay.runtime.play import GameFault, Play

_MOST_PICKS = 500
_MOST_EXPLAINED = 2_000


class Answer(NamedTuple):
    """Either what to ask next, or the whole move. It has neither if the seat is not asked."""

    prompt: Json = None
    option: int | None = None
    by_chance: bool = False
    """Whether the option comes from the random stream."""


def choose(stage: Stage, play: Play, picks: Sequence[str] = (), typed: bool = False) -> Answer:
    """What some touches come to. With `typed`, the outcome of an open roll or deal is asked for."""
    is_list = isinstance(picks, list | tuple) and all(isinstance(one, str) for one in picks)
    if not is_list or len(picks) > _MOST_PICKS:
        raise error("bad-request.touches", None)
    site = play.site
    if site is None or (site.kind is SiteKind.DECISION and stage.seat not in (None, play.subject)):
        return Answer()
    stage.scene(play)
    if site.kind is not SiteKind.DECISION:
        prompts = Prompts(stage, play)
        if picks and picks[-1] in (CHANCE, *prompts.dice_to_roll()):
            return Answer(option=play.random_option(), by_chance=True)
        hidden = site.secret or (site.kind is SiteKind.DEAL and deals_in_secret(stage.game))
        if hidden or not typed:
            return Answer(prompts.for_chance())
    move = _Move(stage, play)
    for pick in picks:
        if (answer := move.touched(pick)) is not None:
            return answer
    return Answer(move.prompt())


def hinted(stage: Stage, play: Play, option: int) -> Json:
    """The prompt, with a move as advice: in words, and as the things to touch."""
    site, things = play.site, []
    assert site
    stage.scene(play)
    codes = site.codes(option) if option != site.combinations else []
    for at, code in enumerate(codes):
        step = Step(play, codes[:at])
        places = places_of(stage, step)
        for word in step.words_in(code):
            own = (name for name, its in places.words.items() if its == word)
            spare = (name for name in own if name not in things and name not in places.unmarked)
            things.append(next(spare, thing(kind_touched(stage, step), word)))
    text = say("table/hint", move=Prompts(stage, play).move(codes))
    return _Move(stage, play).prompt() | {"hint": {"text": text, "things": things or [WAY_OUT]}}


class _Move:
    """As far as it has been touched."""

    def __init__(self, stage: Stage, play: Play) -> None:
        self._stage, self._play, self._prompts = stage, play, Prompts(stage, play)
        self._picks: list[str] = []
        self._held: list[tuple[str, int]] = []
        """The things of a part that takes several, with what they mean."""
        self._go_to(Step(play))

    def _go_to(self, step: Step) -> None:
        self._step, self._places, self._held = step, places_of(self._stage, step), []

    def prompt(self) -> Json:
        return self._prompts.for_step(self._step, self._places, self._held, self._picks)

    def touched(self, name: str) -> Answer | None:
        """None while the move goes on."""
        try:
            option = self._take(name)
        except GameFault:
            raise
        except RuleplayError as refusal:
            found = refusal.diagnostics[0]
            return self._refused(joined(map(uncited, found.reasons)) or found.message)
        except _Refusal as refusal:
            return self._refused(str(refusal))
        return None if option is None else Answer(option=option)

    def _refused(self, why: str) -> Answer:
        return Answer(self.prompt() | {"refusal": why})

    @cached_property
    def _sentence(self) -> str:
        return self._stage.game.words.text(self._step.site.sentence)

    def _meant(self, name: str) -> int | None:
        """Of a thing on the table, or of a button."""
        if name in self._places.words:
            return self._places.words[name]
        kind = kind_touched(self._stage, self._step)
        found = re.fullmatch(re.escape(sort_of(kind)) + "(-?[0-9]{1,12})", name)
        low, high = bounds(kind)
        return int(found[1]) if found and low <= int(found[1]) <= high else None

    def _take(self, name: str) -> int | None:
        step, word, held = self._step, self._meant(name), [word for _, word in self._held]
        if name == WAY_OUT and step.site.way_out:
            return self._play.legal_option(step.site.way_out, None)
        if name == DONE and step.is_several:
            return self._give(name, step.code_of(held))
        is_taken = name in self._places.words and name in dict(self._held)
        if word is None or is_taken or word not in step.open_after(held):
            return self._other(name, word)
        if not step.is_several and not step.covers:
            return self._give(name, word - step.part.low)
        if step.covers and len(fitting := step.fitting([*held, word])) == 1:
            return self._give(name, fitting[0])
        self._held.append((name, word))
        self._picks.append(name)
        return None

    def _give(self, name: str, code: int) -> int | None:
        """Later parts that leave no choice are filled in, but for where a piece goes."""
        play, step = self._play, self._step
        given = [*step.given, code]
        while len(given) < len(step.site.parts):
            step = Step(play, given)
            if step.forced is None or step.part.item is self._stage.game.fields:
                if not step.site.wide and not step.codes:
                    raise _Refusal(self._why_not(given))
                self._go_to(step)
                self._picks.append(name)
                return None
            given.append(step.forced)
        data = step.data(given)
        return play.legal_option(data if data[1:] else data[0], None)

    def _other(self, name: str, word: int | None) -> int | None:
        """What does not go on with the move takes a touch back, begins anew, or is refused."""
        if name in self._picks:
            at = self._picks.index(name)
            later = self._picks[at + 1 :] if name in dict(self._held) else []
            return self._again([*self._picks[:at], *later])
        if self._step.given:
            anew = _Move(self._stage, self._play)
            if (first := anew._meant(name)) is not None and first in anew._step.open_after([]):
                return self._again([name])
        step, held = self._step, [word for _, word in self._held]
        if word is None or step.covers:
            raise _Refusal(say("table/not-now", sentence=self._sentence).strip())
        if not step.is_several:
            return self._give(name, word - step.part.low)
        if len(held) >= max(step.counts, default=0):
            raise _Refusal(say("table/enough"))
        if word not in held or step.site.wide:
            self._give(name, step.code_of([*held, word]))
        raise _Refusal(self._why_not([]))

    def _again(self, picks: list[str]) -> int | None:
        self._picks = []
        self._go_to(Step(self._play))
        return next((option for option in map(self._take, picks) if option is not None), None)

    def _why_not(self, given: list[int]) -> str:
        """The first rule that forbids a move which begins like this."""
        game, site = self._stage.game, self._step.site
        options = islice(self._beginning_with(given), _MOST_EXPLAINED if given else 0)
        rules = (refusals.refusing_rule(game, self._play.last, site, one) for one in options)
        if rule := next(filter(None, rules), None):
            return str(uncited(refusals.reason_of(game, rule)))
        return say("table/leads-nowhere", sentence=self._sentence).strip()

    def _beginning_with(self, given: list[int]) -> Iterator[int]:
        parts, first = self._step.site.parts, 0
        for part, code in zip(parts, given, strict=False):
            first = first * part.size + code
        count = prod(part.size for part in parts[len(given) :])
        return iter(range(first * count, (first + 1) * count))


class _Refusal(Exception):
    """With its words."""
