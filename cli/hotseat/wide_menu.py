"""Asks a person for a wide decision, part by part."""

from collections.abc import Sequence
from contextlib import suppress

from ruleplay.cli.hotseat.card_lines import card_lines
from ruleplay.cli.hotseat.typed_words import (
    head_of,
    in_own_names,
    is_word,
    plainly,
    spellings,
    spoken,
)
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say
from ruleplay.model import values
from ruleplay.model.inputs import Domain
from ruleplay.model.values import Data
from ruleplay.render.card_texts import about
from ruleplay.render.terminal.text import Ink, Line, wrapped
from ruleplay.runtime.play import Play
from ruleplay.runtime.wide_refusals import how_many, text_of
from ruleplay.syntax.parser import parse_values


class WideMenu:
    """For the wide decision that a play waits for. It stands at one part."""

    def __init__(self, play: Play) -> None:
        assert play.site
        self._play, self._site = play, play.site
        self._shown = play.game.compiled.words.site(play.site)
        self._answers: list[list[object]] = []
        """For each part that was asked, the values of those before it."""
        self._given: list[object] = []
        if len(play.legal) > 1 and not self._site.way_out:
            self._given = self._filled([])
        self._offer = play.offer(*self._given)

    @property
    def _part(self) -> Domain:
        return self._site.parts[len(self._given)]

    @property
    def _shown_part(self) -> Domain:
        return self._shown.parts[len(self._given)]

    def _filled(self, given: list[object]) -> list[object]:
        """With the following parts that leave no choice."""
        while len(given) < len(self._site.parts):
            offer = self._play.offer(*given)
            if offer.counts is None and len(offer.among) == 1:
                given = [*given, offer.among[0]]
            elif offer.counts in ((0,), (len(offer.among),)):
                given = [*given, offer.among[: offer.counts[0]]]
            else:
                break
        return given

    @property
    def _numbered(self) -> dict[str, Data]:
        """Nothing if some are numbers themselves, so that 3 is never 4."""
        among = self._offer.among
        if isinstance(among, range) or any(type(thing) is int for thing in among):
            return {}
        return {str(number): thing for number, thing in enumerate(among, 1)}

    def _label(self, thing: object) -> str:
        part = self._shown_part
        return text_of(part.type if self._offer.counts is None else part.item, thing)

    def question(self) -> list[str]:
        """What is chosen so far, and what is asked for."""
        offer, pairs = self._offer, zip(self._shown.parts, self._given, strict=False)
        so_far = [f"{spoken(part.name)} {text_of(part.type, value)}" for part, value in pairs]
        said = [say("wide/so-far", parts="; ".join(so_far))] if so_far else []
        if not offer.among or offer.counts == ():
            return [
                *said,
                say("wide/ask-way-out", word=self._shown.way_out or spellings("none")[0]),
            ]
        if isinstance(offer.among, range):
            ask = say("wide/ask-number", first=offer.among[0], last=offer.among[-1])
        elif offer.counts is None:
            ask = say("wide/ask-one")
        else:
            typed = [*self._numbered] or [*map(self._label, offer.among)]
            size = next((count for count in offer.counts if count > 1), offer.counts[-1])
            key = "wide/ask-several" if self._numbered else "wide/ask-numbers"
            ask = say(
                key,
                counts=how_many(offer.counts),
                example=" ".join(typed[:size]) or spellings("none")[0],
            )
            ask += " " + say("wide/ask-none") if 0 in offer.counts else ""
        if self._site.way_out and not self._given:
            ask += " " + say("wide/ask-or", word=self._shown.way_out)
        return [*said, ask]

    def lines(self, width: int) -> list[Line]:
        """The things to choose from."""
        if isinstance(self._offer.among, range) or not self._offer.among:
            return []
        digits = len(str(len(self._numbered)))
        entries = [
            [Ink(f"{number:>{digits}}) ", bold=True), Ink(self._label(thing))]
            for number, thing in self._numbered.items()
        ] or [[Ink(self._label(thing))] for thing in self._offer.among]
        game = self._play.game.compiled
        texts = [about(game, self._part.item, thing) for thing in self._offer.among]
        if any(texts):
            return card_lines(entries, texts, width)
        return wrapped([Ink("  ")], entries, width, 2, 3)

    @property
    def prompt(self) -> str:
        """It names the part, if there are several."""
        return (
            head_of(self._play)
            + f", {spoken(self._shown_part.name)}" * bool(self._site.parts[1:])
            + ": "
        )

    def names(self, text: str) -> bool:
        """Whether this is the whole name of something that can be chosen."""
        things = () if isinstance(self._offer.among, range) else self._offer.among
        return plainly(text) in map(plainly, [*map(self._label, things), self._shown.way_out or ""])

    def back(self) -> bool:
        """Forgets the last answer, if there was one."""
        if not self._answers:
            return False
        self._given = self._answers.pop()
        self._offer = self._play.offer(*self._given)
        return True

    def take(self, text: str) -> int | None:
        """Answers the part. Gives the option once it is whole, or raises the refusal."""
        site = self._site
        if site.way_out and plainly(text) in (
            plainly(site.way_out),
            plainly(self._shown.way_out or ""),
        ):
            return site.combinations
        value = self._thing(text) if self._offer.counts is None else self._things(text)
        given = self._filled([*self._given, value])
        if len(given) == len(site.parts):
            shown = ", ".join(map(text_of, (part.type for part in self._shown.parts), given))
            return self._play.legal_option(given if given[1:] else given[0], None, shown)
        self._answers.append(self._given)
        self._given, self._offer = given, self._play.offer(*given)
        return None

    def _things(self, text: str) -> Sequence[object]:
        text = text.strip("{}[] ")
        if self.names(text):
            return [self._thing(text)]
        if not text or is_word(text, "none") or is_word(text, "all"):
            return self._offer.among if is_word(text, "all") else []
        words: list[str] = []
        for piece in filter(None, map(str.strip, text.split(","))):
            rest = piece.split()
            while rest:  # The longest name wins, so that "ace of hearts" is one card.
                whole = (n for n in range(len(rest), 1, -1) if self.names(" ".join(rest[:n])))
                length = next(whole, 1)
                words, rest = [*words, " ".join(rest[:length])], rest[length:]
        return [*map(self._thing, words)]

    def _thing(self, text: str) -> object:
        """By its number on the screen, its name, or the beginning of just one name."""
        if text in self._numbered:
            return self._numbered[text]
        things = () if isinstance(self._offer.among, range) else self._offer.among
        labels, typed = {plainly(self._label(thing)): thing for thing in things}, plainly(text)
        begun = [label for label in labels if label.startswith(typed) and text[0].isalpha()]
        if typed in labels or len(begun) == 1:
            return labels[typed if typed in labels else begun[0]]
        if self._shown is not self._site:
            text = in_own_names(self._play.game.compiled, self._site, text)
        with suppress(RuleplayError):
            return values.literals(parse_values(Source("input", text)))
        return text
