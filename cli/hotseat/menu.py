"""The choices that a person is offered, and what they mean by what they type."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count, islice, takewhile

from ruleplay.cli.hotseat.card_lines import card_lines
from ruleplay.cli.hotseat.typed_words import in_own_names, plainly, spellings, spoken
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say
from ruleplay.machine.instructions import bits
from ruleplay.model import values
from ruleplay.model.inputs import SiteKind
from ruleplay.model.placements import Placements
from ruleplay.model.types import Kind, SetOf, core
from ruleplay.model.values import members
from ruleplay.render.card_texts import about
from ruleplay.render.narration.narrator import Narrator
from ruleplay.render.terminal.text import Ink, Line, columns, cut, wrapped
from ruleplay.runtime import history, observation, refusals
from ruleplay.runtime.play import GameFault, Play
from ruleplay.syntax.parser import parse_values

_MOST_LISTED = 100
_MOST_PLACES_LISTED = 20
_MOST_PREVIEWS = 12
_EFFECTS_A_PREVIEW = 4
_MOST_EXPLAINED = 5_000
_MOST_NAMED_A_RULE = 6


class Menu:
    """For the input that a play waits for."""

    def __init__(self, play: Play) -> None:
        assert play.site
        self._play, self._site = play, play.site
        self._words = play.game.compiled.words
        self._shown = self._words.site(play.site)
        self.numbered = self._numbered()
        """The machine's option for each number on the screen."""

    @property
    def _of_sets(self) -> bool:
        return len(self._site.parts) == 1 and isinstance(self._site.parts[0].type, SetOf)

    @property
    def _is_translated(self) -> bool:
        return self._shown is not self._site

    def _own_number(self, option: int) -> int | None:
        """That of an option which is a number, or a set of just one."""
        value = self._site.data(option)
        if isinstance(value, frozenset) and len(value) == 1:
            (value,) = value
        return value if type(value) is int else None

    def _numbered(self) -> dict[int, int]:
        """From 1 on. But where options are numbers, each goes by itself, so that 3 is never 4."""
        site, legal = self._site, self._play.legal
        every: Sequence[int] = range(site.combinations) if len(site.parts) == 1 else ()
        if self._of_sets:
            every = [1 << bit for bit in range(site.combinations.bit_length() - 1)]
            legal.sort(key=lambda option: (option.bit_count(), bits(option)))
        taken = {*map(self._own_number, every)} - {None}
        spare = (n for n in count(0 if taken and site.way_out else 1) if n not in taken)
        owns = ((self._own_number(option), option) for option in legal)
        return {next(spare) if own is None else own: option for own, option in owns}

    def label(self, option: int) -> str:
        """An option as the list shows it."""
        site = self._shown
        if self._of_sets:
            return site.text(option)[1:-1] or spellings("none")[0]
        if site.kind is SiteKind.DECISION and type(site.data(option)) is int:
            return f"{spoken(site.parts[0].name)} {site.text(option)}"
        return site.text(option)

    def _with_faces(self, option: int) -> str:
        """The label, and then what the dice that it names show."""
        parts = self._site.words(option) if option < self._site.combinations else []
        dice = [
            str(kind.members[word])
            for of, words in parts
            if isinstance(kind := core(of), Kind) and kind.name == "Die"
            for word in members(of, words)
        ]
        if not self._faces.keys() >= set(dice):
            return self.label(option)
        return " ".join([self.label(option), *(f"[{self._faces[die]}]" for die in dice)])

    @cached_property
    def _faces(self) -> dict[str, str]:
        """Of the dice that were rolled in this turn."""
        backwards = reversed(history.moments(self._play.last))
        faces: dict[str, str] = {}
        for moment in takewhile(lambda moment: moment.kind != "turn", backwards):
            if moment.site and moment.site.kind is SiteKind.ROLL:
                faces.setdefault(
                    moment.site.name, self._words.site(moment.site).text(moment.option)
                )
        return faces

    def lines(self, width: int) -> list[Line]:
        """One option a line with what it leads to, where that is no secret; else in columns."""
        if hint := self._read_off_the_board():
            words = ([Ink(word, dim=True)] for word in hint.split())
            return wrapped([Ink("  ")], words, width, 2, 1)
        listed = list(islice(self.numbered.items(), _MOST_LISTED))
        digits = max(len(str(number)) for number, _ in listed)
        labels = {number: self._with_faces(option) for number, option in listed}
        wide = max(map(columns, labels.values()))
        entries = [
            [
                Ink(f"{number:>{digits}})", bold=True),
                Ink(f" {label}{' ' * (wide - columns(label))}"),
            ]
            for number, label in labels.items()
        ]
        texts = [self._about(option) for _, option in listed]
        previews = [self._preview(option) for _, option in listed] if self._may_preview() else []
        if any(previews) and None not in previews and not any(texts):
            pairs = zip(entries, previews, strict=True)
            return [
                cut([Ink("  "), *entry, Ink(f"   {it}", dim=True)], width) for entry, it in pairs
            ]
        lines = wrapped([Ink("  ")], entries, width, 2, 3)
        if any(texts):
            lines = card_lines(entries, texts, width)
        if rest := len(self.numbered) - len(listed):
            lines.append([Ink("  " + say("play/more-options", count=rest), dim=True)])
        if self._of_sets and len(listed) > _MOST_PREVIEWS:
            example = self.label(listed[len(listed) // 2][1]).replace(",", "")
            lines.append([Ink("  " + say("play/type-a-set", example=example), dim=True)])
        return lines

    def _read_off_the_board(self) -> str:
        """What to type, where a long list would only push the board off the screen."""
        site, game, count = self._site, self._play.game.compiled, len(self.numbered)
        if site.parts[1:] or count <= _MOST_PLACES_LISTED:
            return ""
        fields = (option for option in self.numbered.values() if option != site.combinations)
        example, way_out = spoken(self.label(next(fields))), site.combinations in self._play.legal
        if isinstance(site.parts[0].type, Placements) and not way_out:
            return say("play/type-a-placement", count=count, example=example)
        is_field = site.parts[0].type is game.fields and game.board and not game.board.tiles
        key = "play/type-a-field-or-word" if way_out else "play/type-a-field"
        word = spoken(self._shown.way_out or "")
        return say(key, count=count - way_out, example=example, word=word) if is_field else ""

    def _about(self, option: int) -> str:
        """The first card that a decision's option names."""
        game, site = self._play.game.compiled, self._site
        if site.kind is not SiteKind.DECISION or option == site.combinations:
            return ""
        texts = (about(game, of, values.decode(of, words)) for of, words in site.words(option))
        return next(filter(None, texts), "")

    def _may_preview(self) -> bool:
        """What an option leads to may depend on a secret, or reveal one."""
        play, site = self._play, self._site
        if site.kind is not SiteKind.DECISION or site.secret or len(self.numbered) > _MOST_PREVIEWS:
            return False
        return observation.is_all_in_view(play.game.compiled, play.last)

    def _preview(self, option: int) -> str | None:
        """Empty if the option says it all, and None if it leads to too much for a line."""
        probe = self._play.copy()
        with suppress(GameFault):
            probe.answer(option)
        told = self._narrator.tell(history.since(self._play.last, probe.last)[:1])
        texts = [one.text for some in told for one in some if one.kind == "effect"]
        return None if len(texts) > _EFFECTS_A_PREVIEW else " ".join(texts)

    @cached_property
    def _narrator(self) -> Narrator:
        return Narrator(self._play.game.compiled, self._play.subject)

    def exactly(self, text: str) -> int | None:
        """The legal option with this number or this name, in whatever case."""
        if text.removeprefix("-").isdecimal() and len(text) < 12:
            return self.numbered.get(int(text))
        found = [o for o in self.numbered.values() if text == self._site.text(o)]
        return found[0] if found else self._only(text, whole=True)

    def meant(self, text: str) -> int:
        """Also takes a value as a trace writes it, or the beginning of just one option's name.
        Raises the refusal, with the rule's sentence."""
        shown = text
        text = (
            in_own_names(self._play.game.compiled, self._site, text)
            if self._is_translated
            else text
        )
        text = self._with_placements(text)
        value: object = text
        several = self._of_sets or bool(self._site.parts[1:])
        listed = several and not any(sign in text for sign in ',{"')
        with suppress(RuleplayError):
            typed = ", ".join(text.replace("/", " ").split()) if listed else text
            value = values.literals(parse_values(Source("input", typed)))
        if self._site.option(value) is None:
            names = (o for o in self._all_options() if plainly(self._site.text(o)) == plainly(text))
            if (named := next(names, None)) is not None:
                value = self._site.data(named)
            elif text[0].isalpha() and (begun := self._only(shown, whole=False)) is not None:
                return begun
        return self._play.legal_option(value, None, shown if self._is_translated else text)

    def _with_placements(self, text: str) -> str:
        """Puts their names in place of the fields that they cover."""
        parts = self._site.parts
        typed = text.split(",") if parts[1:] else [text]
        for at, part in enumerate(parts if len(typed) == len(parts) else ()):
            if isinstance(part.type, Placements):
                typed[at] = part.type.typed(typed[at]) or typed[at]
        return ",".join(typed)

    def _only(self, text: str, whole: bool) -> int | None:
        typed = plainly(text)
        found = []
        for option in self.numbered.values():
            name, label = plainly(self._site.text(option)), plainly(self.label(option))
            names = (name, plainly(self._shown.text(option)))
            if typed in (*names, label) or (not whole and any(n.startswith(typed) for n in names)):
                found.append(option)
        return found[0] if len(found) == 1 else None

    def _all_options(self) -> range:
        return range(min(self._site.combinations, _MOST_EXPLAINED))

    def reasons(self) -> Iterator[str]:
        """Each rule that forbids something here, after what it forbids."""
        play, site, legal = self._play, self._site, set(self._play.legal)
        forbidden: dict[str, list[str]] = defaultdict(list)
        for option in self._all_options():
            rule = refusals.refusing_rule(play.game.compiled, play.last, site, option)
            if rule and option not in legal:
                text = self._shown.text(option)
                forbidden[str(refusals.reason_of(play.game.compiled, rule))].append(
                    f"({text})" if site.parts[1:] else text
                )
        for reason, texts in forbidden.items():
            if len(texts) > _MOST_NAMED_A_RULE:
                texts[_MOST_NAMED_A_RULE - 1 :] = [
                    say("list/more", count=len(texts) - _MOST_NAMED_A_RULE + 1)
                ]
            yield say("play/forbidden", options=texts, reason=reason)
