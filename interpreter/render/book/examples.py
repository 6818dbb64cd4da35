"""An example that was run, as a story between a picture before and a picture after."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from ruleplay.language import syntax
from ruleplay.language.compiled import Attribute, Site, Words
from ruleplay.language.types import Kind, SetOf, Type, core
from ruleplay.render.palette import Palette, spoken
from ruleplay.render.panels import Item, Panels
from ruleplay.render.picture.drawing import Drawing
from ruleplay.render.picture.shapes import Shape, shape
from ruleplay.render.picture.spots import Frame
from ruleplay.render.replay.film import Numbering
from ruleplay.render.replay.steps import ways
from ruleplay.render.standing import Slot, Standing, members
from ruleplay.render.templating import fragment
from ruleplay.traces import history, refusals
from ruleplay.traces.history import Effect, Moment
from ruleplay.traces.lines import InputLine, head_of, value_of
from ruleplay.traces.play import Play

_SMALLEST_CROP = 560 + 230j


class Told(NamedTuple):
    """A line of the story. `kind` is turn, input, effect, refusal or closing."""

    kind: str
    text: str
    items: tuple[Item, ...] = ()
    because: str = ""


class Scene(NamedTuple):
    """One of the two pictures."""

    caption: str
    standing: Standing
    shapes: list[Shape]
    marked: set[Slot]


class Illustration:
    """`boards` numbers the boards, so that the book holds each only once."""

    def __init__(self, example: syntax.Example, play: Play, boards: Numbering[Markup]) -> None:
        game = self._game = play.game.compiled
        self._play, self._boards = play, boards
        palette = Palette(game)
        self.panels = Panels(game, palette)
        self._drawing = Drawing(game, palette) if game.board else None
        self.wide = bool(self._drawing and self._drawing.frame.wide)
        self.title = example.title.text
        self.text = " ".join(one.text for one in example.lines if isinstance(one, syntax.Sentence))
        self.variant = play.game.variant
        self.conditions = list(_conditions(example))

        chain = history.moments(play.last)
        begun = next((at for at, one in enumerate(chain) if one.kind == "turn"), len(chain))
        written, refused = self._match(example, chain)
        silent = {
            id(moment)
            for at, moment in enumerate(chain)
            if id(moment) not in written and (at < begun or not any(history.effects(game, moment)))
        }
        while len(chain) > begun and id(chain[-1]) in silent and id(chain[-1]) not in refused:
            chain.pop()
        self.story = list(self._story(chain, begun, silent, refused))

        before = Standing(game, None)
        for moment in chain[:begun]:
            before.advance(moment)
        after = before.copy()
        touched = {slot for moment in chain[begun:] for slot in after.advance(moment)}
        changed = {slot for slot, words in after.values.items() if words != before.values[slot]}
        arranged = {(a, i) for (a, i), words in before.values.items() if words != a.start[i]}
        pieces = self._drawing.pieces if self._drawing else {}
        self.attributes: set[Attribute] = {s[0] for s in touched | arranged if s not in pieces}
        """Those worth showing beside the board."""
        moved = {
            slot: way for slot, way in ways(game, chain[begun:], None).items() if slot in pieces
        }
        self.frame = self._frame(before, moved, changed)
        self.scenes = [
            self._scene("Before", before, {}, set()),
            self._scene("After", after, moved, changed),
        ]

    def _match(
        self, example: syntax.Example, chain: list[Moment]
    ) -> tuple[set[int], dict[int, list[Told]]]:
        """The moments that the example writes down, and what it refuses after each moment."""
        written: set[int] = set()
        refused: dict[int, list[Told]] = {}
        probe, at = self._play.copy(), 0
        for one in example.lines:
            asked = one.line if isinstance(one, syntax.Refuse) else one
            if not isinstance(asked, InputLine):
                continue
            value, span = value_of(asked)
            for place in range(at, len(chain)):
                probe.last = chain[place]
                if probe.site is None or probe.head != head_of(asked):
                    continue
                option = probe.site.option(value)
                if one is not asked:
                    rule = refusals.refusing_rule(self._game, probe.last, probe.site, option)
                    told = self._input(probe.site, probe.subject, option, span.text)
                    told = told._replace(kind="refusal", because=rule.sentence if rule else "")
                    refused.setdefault(id(probe.last), []).append(told)
                    break
                if place + 1 < len(chain) and chain[place + 1].option == option:
                    at = place + 1
                    written.add(id(chain[at]))
                    break
        return written, refused

    def _story(
        self, chain: list[Moment], begun: int, silent: set[int], refused: dict[int, list[Told]]
    ) -> Iterator[Told]:
        for at, moment in enumerate(chain):
            if moment.kind == "turn":
                yield Told("turn", f"{self._game.players.members[moment.subject]}'s turn")
            elif moment.site and id(moment) not in silent:
                yield self._input(moment.site, moment.subject, moment.option)
            if at >= begun:
                yield from map(self._effect, history.effects(self._game, moment))
            yield from refused.get(id(moment), ())
        if self._play.result:
            yield Told("closing", self._play.outcome())

    def _input(self, site: Site, subject: int, option: int | None, written: str = "") -> Told:
        if site.kind == "roll" and option is not None:
            face = self.panels.die(site.name, site.parts[0].word(option))
            return Told("input", f"The {spoken(site.name)} shows", (face,))
        shown = spoken(written)
        if option is not None and option == site.combinations:
            shown = spoken(site.way_out)
        elif option is not None:
            shown = ", ".join(self._words(*part) for part in site.words(option))
        if site.kind == "decision":
            player = self._game.players.members[subject]
            return Told("input", f"{player}, {spoken(site.name)}: {shown}")
        what = self._place(site.attribute, subject) if site.attribute else spoken(site.name)
        return Told("input", f"{'Dealt to' if site.kind == 'deal' else 'The'} {what}: {shown}")

    def _effect(self, effect: Effect) -> Told:
        held = effect.note.attribute
        of = held.type if held else effect.note.type
        assert of
        what = self._place(held, effect.owner) if held else spoken(effect.note.name)
        if effect.kind == "reveal":
            return Told("effect", f"{what} is shown: {self._words(of, effect.new)}")
        if isinstance(of, SetOf):
            moved = self._words(of, (effect.difference,))
            return Told("effect", f"{what}: {effect.kind} {moved}")
        return Told(
            "effect", f"{what}: {self._words(of, effect.old)} → {self._words(of, effect.new)}"
        )

    def _place(self, attribute: Attribute, index: int) -> str:
        name, owner = spoken(attribute.name), attribute.owner
        if owner is None:
            return name
        whose = self._words(owner, (index,))
        return f"field {whose}'s {name}" if owner is self._game.fields else f"{whose}'s {name}"

    def _words(self, of: Type, words: Words) -> str:
        kind, held = core(of), members(of, words)
        if not isinstance(kind, Kind):
            return ", ".join(map(str, held)) or "none"
        if kind is self._game.players:
            return ", ".join(str(kind.members[seat]) for seat in held) or "none"
        texts = (re.sub(r"\.(\w+)\[(\d+)\]$", r"'s \1 no. \2", kind.texts[word]) for word in held)
        return ", ".join(map(spoken, texts)) or "none"

    def _frame(
        self, before: Standing, moved: dict[Slot, list[int]], changed: set[Slot]
    ) -> Frame | None:
        """A large board is cut down to where things happen."""
        drawing = self._drawing
        if drawing is None:
            return None
        start, size = drawing.frame
        points = [drawing.spot_for(slot, field).at for slot, way in moved.items() for field in way]
        points += [
            stand.at
            for (attribute, index), stand in drawing.stands(before).items()
            if stand and before.values[attribute, index] != attribute.start[index]
        ]
        only_pieces = not drawing.fields_in(changed, before, Standing(self._game, None))
        if size.real <= (750 if drawing.frame.wide else 950) or not points or not only_pieces:
            return drawing.frame
        part = Frame.around(points, 80)
        wanted = max(1, part.size.real / _SMALLEST_CROP.real) * _SMALLEST_CROP
        across, down = min(size.real, wanted.real), min(size.imag, max(wanted.imag, part.size.imag))
        corner = part.start + (part.size - complex(across, down)) / 2
        left = min(max(corner.real, start.real), start.real + size.real - across)
        top = min(max(corner.imag, start.imag), start.imag + size.imag - down)
        return Frame(complex(left, top), complex(across, down))

    def _scene(
        self, caption: str, standing: Standing, moved: dict[Slot, list[int]], marked: set[Slot]
    ) -> Scene:
        shapes: list[Shape] = []
        if drawing := self._drawing:
            layers = drawing.layers(drawing.field(name, standing) for name in drawing.spots)
            numbers = (self._boards(fragment("shapes.svg", "draw", layer)) for layer in layers)
            below, above = (shape("use", href=f"#board-{number}") for number in numbers)
            points = ([drawing.spot_for(slot, at).at for at in way] for slot, way in moved.items())
            shapes += [below, drawing.trails(filter(None, points)), above]
            shapes += drawing.standing_pieces(standing)
        return Scene(caption, standing, shapes, marked)


def _conditions(example: syntax.Example) -> Iterator[str]:
    """What an example asks for beyond the rules in force."""
    for one in example.lines:
        if isinstance(one, syntax.UseVariant):
            yield f"variant {one.name.text}"
        elif isinstance(one, syntax.UseHouseRule):
            yield f"with {one.rule.text}"
        elif isinstance(one, syntax.SetOption):
            yield spoken(f"{one.name.text}: {', '.join(value.span.text for value in one.values)}")
