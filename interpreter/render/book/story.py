"""What happens in an example, in words."""

from collections.abc import Iterator

from ruleplay.diagnostics.words import Phrase, Text, say
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.render.book.blocks import Paragraph, Run, Stress, Style, capital, plain
from ruleplay.render.narration.names import Names
from ruleplay.render.narration.narrator import Narrator
from ruleplay.render.panels import Item, Panels
from ruleplay.runtime import history, refusals
from ruleplay.runtime.effects import effects_of
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.play import Play
from ruleplay.traces.examples.retelling import Claim, Input, Retelling


class Story:
    """Inputs that the example leaves out are told only if something follows from them."""

    def __init__(self, example: Retelling, play: Play, panels: Panels) -> None:
        game = self._game = play.game.compiled
        self._play, self._panels, self._narrator = play, panels, Narrator(game, None)
        chain = history.moments(play.last)
        begun = next(
            (at for at, one in enumerate(chain) if one.kind is MomentKind.TURN), len(chain)
        )
        written, refused = self._match(example.inputs, chain)
        silent = {
            id(moment)
            for at, moment in enumerate(chain)
            if id(moment) not in written and (at < begun or not any(effects_of(game, moment)))
        }
        claimed = _claims_after(game, chain, silent, example.claims)
        while len(chain) > begun and id(chain[-1]) in silent and id(chain[-1]) not in refused:
            chain.pop()
        self.chain, self.begun = chain, begun
        """The moments that matter, and how many of them come before the first turn."""
        self.lines = list(self._story(silent, refused, claimed))

    def _match(
        self, inputs: list[Input], chain: list[Moment]
    ) -> tuple[set[int], dict[int, list[Paragraph]]]:
        """The moments that the example writes down, and what it refuses after each moment."""
        written: set[int] = set()
        refused: dict[int, list[Paragraph]] = {}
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
                    text = self._attempt(probe, probe.site, option, asked)
                    because = self._game.words.text(rule.sentence) if rule else ""
                    runs = [Run(say("book/refused"), Stress.BOLD), Run(f" {text} ")]
                    told = Paragraph([*runs, Run(because, Stress.ITALIC)], Style.REFUSAL)
                    refused.setdefault(id(probe.last), []).append(told)
                    break
                if place + 1 < len(chain) and chain[place + 1].option == option:
                    at = place + 1
                    written.add(id(chain[at]))
                    break
        return written, refused

    def _story(
        self,
        silent: set[int],
        refused: dict[int, list[Paragraph]],
        claimed: dict[int, list[Paragraph]],
    ) -> Iterator[Paragraph]:
        """It is told in stretches, so that no sentence reaches across a claim or a refusal."""
        untold = {id(moment) for moment in self.chain if id(moment) in silent and moment.site}
        stretch: list[Moment] = []
        for at, moment in enumerate(self.chain):
            stretch += [moment] * (at >= self.begun)
            remarks = [*claimed.get(id(moment), ()), *refused.get(id(moment), ())]
            if remarks or moment is self.chain[-1]:
                yield from self._told(stretch, untold)
                stretch = []
            yield from remarks
        if self._play.result:
            yield plain(str(_with_team(self._play.standing, Names(self._game))), Style.CLOSING)

    def _told(self, moments: list[Moment], untold: set[int]) -> Iterator[Paragraph]:
        """A sentence on dice comes with their pictures."""
        faces: list[Item] = []
        for moment, sentences in zip(moments, self._narrator.tell(moments, untold), strict=True):
            site = moment.site
            if site and site.kind is SiteKind.ROLL and id(moment) not in untold:
                faces.append(self._panels.die(site.name, site.parts[0].word(moment.option)))
            for sentence in sentences:
                if sentence.kind == "turn":
                    player = self._game.players.members[moment.subject]
                    yield plain(say("story/turn", player=player), Style.TURN)
                elif sentence.kind == "input":
                    yield plain(sentence.text, Style.INPUT)._replace(items=faces)
                    faces = []
                else:
                    is_effect = sentence.kind == "effect"
                    yield plain(sentence.text, Style.EFFECT if is_effect else Style.TURN)

    def _attempt(self, probe: Play, site: Site, option: int | None, asked: Input) -> str:
        """What the site could never offer is told as it is written."""
        if option is not None:
            return self._narrator.attempt(probe.last, site, probe.subject, option)
        written = Names(self._game).of(asked.span.text)
        if site.kind is not SiteKind.DECISION:
            return say("narration/rolled", faces=[written])
        return say(
            "narration/chooses-parts", player=self._play.game.players[probe.subject], what=[written]
        )


def _with_team(outcome: Phrase, names: Names) -> Phrase:
    """A winning team goes by its shown name."""
    facts = dict(outcome.facts)
    if isinstance(inner := facts.get("outcome"), Phrase):
        facts["outcome"] = _with_team(inner, names)
    if isinstance(team := facts.get("team"), str):
        facts["team"] = names.of(team)
    return Phrase(outcome.key, **facts)


def _claims_after(
    game: Compiled, chain: list[Moment], silent: set[int], claims: list[Claim]
) -> dict[int, list[Paragraph]]:
    """What the example expects, as far as it can be worded, under the last moment in which
    something had happened."""
    latest, under = chain[0], {}
    for moment in chain:
        latest = moment if id(moment) not in silent or not moment.position.turns else latest
        under[id(moment)] = id(latest)
    found: dict[int, list[Paragraph]] = {}
    names = Names(game)
    words = game.outline.paraphrases(names)
    for claim in claims:
        if claim.about is None:
            said: Text | None = say("story/goes-on")
        elif claim.decision:
            player = claim.about.text.strip('"')
            is_named = player in game.players.index
            said = say("story/decides", player=player, name=names.of(claim.decision)) * is_named
        else:
            said = words.claim(claim.about)
        if said:
            found.setdefault(under[id(claim.moment)], []).append(plain(capital(said), Style.CLAIM))
    return found
