"""What a player is asked, as JSON: the things that are marked, and buttons for the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from ruleplay.diagnostics.words import listing, say
from ruleplay.model.inputs import Domain, SiteKind
from ruleplay.model.types import TRUTH, Kind, Number, SetOf
from ruleplay.model.values import members
from ruleplay.render.narration.names import Names
from ruleplay.render.picture.tile_faces import tile_face
from ruleplay.render.table.places import Places, kind_touched
from ruleplay.render.table.stage import Stage
from ruleplay.render.table.steps import Step
from ruleplay.render.table.things import Json, drawn, sort_of, thing
from ruleplay.render.tiles import tiles_of
from ruleplay.runtime import history
from ruleplay.runtime.audiences import has_secrets
from ruleplay.runtime.effects import effects_of
from ruleplay.runtime.history import UNSEEN
from ruleplay.runtime.observation import is_all_in_view, observe
from ruleplay.runtime.play import GameFault, Play
from ruleplay.runtime.wide_refusals import how_many

WAY_OUT, DONE, CHANCE = "way-out", "done", "chance"
_MOST_NUMBER_BUTTONS = 12
_MOST_PREVIEWS = 14


class Prompts:
    """For the input that a play waits for."""

    def __init__(self, stage: Stage, play: Play) -> None:
        assert play.site
        self._stage, self._play, self._site = stage, play, play.site
        self._game, self._names = stage.game, Names(stage.game)

    def dice_to_roll(self) -> list[str]:
        """To touch one of them leaves the roll to chance."""
        faces = self._stage.tray.faces.get(self._site.name)
        if faces is None or self._site.kind is not SiteKind.ROLL:
            return []
        return [self._stage.beside.die_thing(self._site.name, at) for at in range(len(faces) or 1)]

    def for_chance(self) -> Json:
        """A roll or a deal that a person only sets going."""
        label = say(f"table/{self._site.kind}")
        button = {"thing": CHANCE, "label": label, "primary": True}
        return self._blank() | {"marks": self.dice_to_roll(), "buttons": [button]}

    def _blank(self) -> dict[str, Json]:
        site, subject = self._site, self._play.subject
        title = self._names.of(site.name)
        if site.attribute:
            title = str(self._names.place(site.attribute, subject))
        # A secret may have decided which rule rolls or deals.
        may_betray = site.kind is not SiteKind.DECISION and has_secrets(self._game)
        return {
            "seat": subject if site.kind is SiteKind.DECISION else None,
            "title": title,
            "sentence": "" if may_betray else self._game.words.text(site.sentence),
            "how": "",
            "picks": [],
            "marks": [],
            "buttons": [],
        }

    def for_step(
        self, step: Step, places: Places, held: list[tuple[str, int]], picks: list[str]
    ) -> Json:
        """`held` are the things of this part that are touched already."""
        words, taken = [word for _, word in held], dict(held)
        legal, found = step.open_after(words), self._blank()
        marks = {
            name: word
            for name, word in places.words.items()
            if word in legal and name not in taken and name not in places.unmarked
        }
        kind = kind_touched(self._stage, step)
        is_one_number = isinstance(kind, Number) and not marks and not step.is_several
        if is_one_number and len(legal) > _MOST_NUMBER_BUTTONS:
            found["number"] = {"sort": sort_of(kind), "low": legal[0], "high": legal[-1]}
            if legal[-1] - legal[0] >= len(legal):
                found["number"]["among"] = [*legal]
            legal = []
        if any(part.of_turnings for part in self._site.parts) and not step.part.of_turnings:
            found |= {"item": tile} if (tile := self._turned(step, 0)) else {}
        placed = {*marks.values()}
        buttons = [self._button(step, word) for word in legal if word not in placed]
        loose = [word for name, word in held if name not in places.words]
        buttons += (self._button(step, word) for word in dict.fromkeys(loose) if word not in legal)
        buttons.sort(key=lambda button: button["word"], reverse=kind is TRUTH)
        if self._site.parts[1:]:
            part = self._names.of(step.part.name)
            found["title"] = say("table/part", decision=found["title"], part=part)
        return found | {
            "how": self._how(step, places.sort if marks or held else ""),
            "chosen": self.move(step.given) if step.given else "",
            "picks": [*picks],
            "marks": [*marks],
            "buttons": [*buttons, *self._closing(step, words)],
        }

    def move(self, codes: Sequence[int]) -> str:
        """Its parts in words. Without any it is the way out."""
        if not codes:
            return self._names.of(self._site.way_out or "")
        pairs = zip(self._site.parts, codes, strict=False)
        return listing((self._names.value(part.type, part.words(c)) for part, c in pairs), "all")

    def _how(self, step: Step, sort: str) -> str:
        if step.site.kind is not SiteKind.DECISION:
            return say(f"table/type-{step.site.kind}")
        if step.covers:
            return say("table/touch-placement", counts=how_many(step.counts))
        if step.is_several and step.counts:
            return say("table/touch-several", counts=how_many(step.counts))
        return say(f"table/touch-{sort}") if sort else ""

    def _closing(self, step: Step, held: list[int]) -> Iterator[Json]:
        site = self._site
        if step.is_several and step.counts:
            label = say("table/done" if held or not step.may_end([]) else "table/none")
            yield {"thing": DONE, "label": label, "primary": True, "off": not step.may_end(held)}
        if site.way_out and not step.given and not held and site.combinations in self._play.legal:
            yield {"thing": WAY_OUT, "label": self._names.of(site.way_out)}
        if site.kind is not SiteKind.DECISION:
            yield {"thing": CHANCE, "label": say("table/leave-to-chance")}

    def _button(self, step: Step, word: int) -> Json:
        kind, site = kind_touched(self._stage, step), self._site
        found = {"thing": thing(kind, word), "word": word, "label": self._names.member(kind, word)}
        if site.kind is SiteKind.ROLL and site.name in self._game.dice:
            return found | {"item": self._stage.beside.die(site.name, word)}
        if step.part.of_turnings and (tile := self._turned(step, word)):
            return found | {"item": tile}
        if isinstance(kind, Kind):
            item = self._stage.beside.item(kind, word)
            found |= {"item": item} if item["form"] != "chip" or "sign" in item else {}
        return found | ({"note": note} if (note := self._preview(step, word)) else {})

    def _turned(self, step: Step, facing: int) -> Json:
        """The tile that was chosen last, as it would lie."""
        tiles, play = tiles_of(self._game), self._play
        chosen: list[tuple[Domain, int]] = [*zip(self._site.parts, step.given, strict=False)]
        for moment in takewhile(lambda one: one.site, history.backwards(play.last)):
            seen = observe(self._game, moment, self._stage.seat)
            if seen.site and seen.option not in (UNSEEN, seen.site.combinations):
                chosen += zip(seen.site.parts, seen.site.codes(seen.option), strict=True)
        for part, code in chosen:
            if tiles and part.item is tiles.kind and not isinstance(part.type, SetOf):
                for tile in members(part.type, part.words(code)):
                    shapes = drawn(tile_face(self._stage.palette, tiles, tile, facing))
                    return self._stage.beside.item(tiles.kind, tile) | {"shapes": shapes}
        return None

    def _preview(self, step: Step, word: int) -> str:
        """What an option gains or costs its chooser, if that can be no secret."""
        play, site = self._play, self._site
        is_plain = site.kind is SiteKind.DECISION and not (site.secret or site.wide)
        if not is_plain or site.parts[1:] or step.is_several or len(step.codes) > _MOST_PREVIEWS:
            return ""
        if not is_all_in_view(self._game, play.last):
            return ""
        probe = play.copy()
        with suppress(GameFault):
            probe.answer(word - step.part.low)
        gains = Counter[str]()
        for moment in history.since(play.last, probe.last)[:1]:
            for effect in effects_of(self._game, observe(self._game, moment, play.subject)):
                held = effect.note.attribute
                is_own = held and held.seats and held.seats[effect.owner] == play.subject
                if held and is_own and isinstance(held.type, Number) and effect.old:
                    gains[held.name] += 0 if held.out_of_sight else effect.new[0] - effect.old[0]
        changes = ((self._names.of(name), f"{gain:+}") for name, gain in gains.items() if gain)
        return ", ".join(say("table/value", name=name, value=gain) for name, gain in changes)
