"""What happens in an example, in words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ruleplay.diagnostics.words import say
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.render.book.claims import in_words
from ruleplay.render.palette import spoken
from ruleplay.render.panels import Item, Panels
from ruleplay.render.replay.steps import LineKind
from ruleplay.render.telling import Teller, settles_a_card
from ruleplay.runtime import history, refusals
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.play import Play
from ruleplay.traces.examples.retelling import Claim, Input, Retelling


class Told(NamedTuple):
    """A line of the story."""

    kind: LineKind
    text: str
    items: tuple[Item, ...] = ()
    because: str = ""
    dice: tuple[str, ...] = ()
    """The dice that it rolls."""


class Story:
    """Inputs that the example leaves out are told only if something follows from them."""

    def __init__(self, example: Retelling, play: Play, panels: Panels) -> None:
        game = self._game = play.game.compiled
        self._play, self._panels, self._teller = play, panels, Teller(game)
        chain = history.moments(play.last)
        begun = next(
            (at for at, one in enumerate(chain) if one.kind is MomentKind.TURN), len(chain)
        )
        written, refused = self._match(example.inputs, chain)
        silent = {
            id(moment)
            for at, moment in enumerate(chain)
            if id(moment) not in written and (at < begun or not any(history.effects(game, moment)))
        }
        claimed = _claims_after(chain, silent, example.claims)
        while len(chain) > begun and id(chain[-1]) in silent and id(chain[-1]) not in refused:
            chain.pop()
        self.chain, self.begun = chain, begun
        """The moments that matter, and how many of them come before the first turn."""
        self.lines = _rolls_together(self._story(silent, refused, claimed))

    def _match(
        self, inputs: list[Input], chain: list[Moment]
    ) -> tuple[set[int], dict[int, list[Told]]]:
        """The moments that the example writes down, and what it refuses after each moment."""
        written: set[int] = set()
        refused: dict[int, list[Told]] = {}
        probe, at = self._play.copy(), 0
        for asked in inputs:
            for place in range(at, len(chain)):
                probe.last = chain[place]
                if probe.site is None or probe.head != asked.head:
                    continue
                option = probe.site.option(asked.value)
                if asked.refused:
                    rule = refusals.refusing_rule(
                        self._game, probe.last, probe.site, option, knows_all=True
                    )
                    told = self._input(probe.site, probe.subject, option, asked.span.text)
                    told = told._replace(
                        kind=LineKind.REFUSAL, because=rule.sentence if rule else ""
                    )
                    refused.setdefault(id(probe.last), []).append(told)
                    break
                if place + 1 < len(chain) and chain[place + 1].option == option:
                    at = place + 1
                    written.add(id(chain[at]))
                    break
        return written, refused

    def _story(
        self, silent: set[int], refused: dict[int, list[Told]], claimed: dict[int, list[Told]]
    ) -> Iterator[Told]:
        for at, moment in enumerate(self.chain):
            if moment.kind is MomentKind.TURN:
                yield Told(
                    LineKind.TURN,
                    say("story/turn", player=self._game.players.members[moment.subject]),
                )
            elif (
                moment.site
                and id(moment) not in silent
                and not (at >= self.begun and settles_a_card(moment))
            ):
                yield self._input(moment.site, moment.subject, moment.option)
            if at >= self.begun:
                effects = self._teller.effects(history.effects(self._game, moment))
                for number, text in history.with_breaks(self._game, moment, effects):
                    yield Told(LineKind.TURN if number == history.BREAK else LineKind.EFFECT, text)
            yield from claimed.get(id(moment), ())
            yield from refused.get(id(moment), ())
        if self._play.result:
            yield Told(LineKind.CLOSING, self._play.outcome())

    def _input(self, site: Site, subject: int, option: int | None, written: str = "") -> Told:
        if site.kind is SiteKind.ROLL and option is not None:
            face = self._panels.die(site.name, site.parts[0].word(option))
            return Told(
                LineKind.INPUT,
                say("story/roll", dice=spoken(site.name)),
                (face,),
                dice=(site.name,),
            )
        return Told(LineKind.INPUT, self._teller.input(site, subject, option, written))


def _claims_after(
    chain: list[Moment], silent: set[int], claims: list[Claim]
) -> dict[int, list[Told]]:
    """What the example expects, under the last moment in which something had happened."""
    latest, under = chain[0], {}
    for moment in chain:
        latest = moment if id(moment) not in silent or not moment.position.turns else latest
        under[id(moment)] = id(latest)
    found: dict[int, list[Told]] = {}
    for claim in claims:
        found.setdefault(under[id(claim.moment)], []).append(Told(LineKind.CLAIM, in_words(claim)))
    return found


def _rolls_together(story: Iterable[Told]) -> list[Told]:
    """Different dice that are rolled one after the other share a line."""
    lines: list[Told] = []
    for told in story:
        last = lines[-1] if lines and lines[-1].kind == told.kind == LineKind.INPUT else None
        if last and last.dice and told.dice and told.dice[0] not in last.dice:
            dice = last.dice + told.dice
            text = say("story/roll", dice=spoken(", ".join(dice)))
            lines[-1] = Told(LineKind.INPUT, text, last.items + told.items, dice=dice)
        else:
            lines.append(told)
    return lines
