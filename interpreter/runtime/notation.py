"""The lines that a trace writes for one moment."""

from collections.abc import Iterable, Iterator

from ruleplay.diagnostics.words import Phrase, say
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.runtime.effects import effects_of
from ruleplay.runtime.history import BREAKS, UNSEEN, Moment, MomentKind

ITSELF = -1
"""Stands for a moment's own line, where the number of one of its effects would."""
BREAK = -2
"""Stands there for a heading among the effects, such as that of a round's end."""


def chance_name(site: Site, subject: int, quoted: bool = True) -> str:
    """The die that is rolled, or what is dealt to."""
    return site.attribute.path(subject, quoted) if site.attribute else site.name


def input_head(game: Compiled, site: Site, subject: int, quoted: bool = True) -> str:
    """The part of an input's line before the colon."""
    if site.kind is SiteKind.DECISION:
        return f"{(game.players.texts if quoted else game.players.members)[subject]} {site.name}"
    return f"{site.kind} {chance_name(site, subject, quoted)}"


def heading(game: Compiled, moment: Moment) -> str:
    """The line of a trace for a moment itself; the set-up has none."""
    if moment.kind is MomentKind.TURN:
        return f"turn {moment.position.turns}: {game.players.texts[moment.subject]}"
    if moment.site is None:
        return moment.given
    return f"{input_head(game, moment.site, moment.subject)}: {option_text(moment)}"


def during(turn: int) -> Phrase:
    """When something happens, for a message."""
    return Phrase("trace/in-turn", turn=turn) if turn else Phrase("trace/in-set-up")


def option_text(moment: Moment) -> str:
    """The part of an input's line after the colon."""
    return moment.site.text(moment.option) if moment.site and moment.option != UNSEEN else "?"


def lines(game: Compiled, moment: Moment) -> Iterator[tuple[int, str]]:
    """The lines of a trace for a moment, each with the number of its effect."""
    yield from ((ITSELF, line) for line in heading(game, moment).split("\n") if line)
    told = enumerate(effect.text(game) for effect in effects_of(game, moment))
    for number, line in with_breaks(game, moment, told):
        yield number, f"# {line}" if number == BREAK else line


def with_breaks(
    game: Compiled, moment: Moment, told: Iterable[tuple[int, str]]
) -> Iterator[tuple[int, str]]:
    """Lines for a moment's effects, with a heading wherever a round or a whole game is over."""
    waiting = []
    for at, (number, *args) in enumerate(moment.told):
        if (kind := game.notes[number].kind) in BREAKS:
            earlier = len([*effects_of(game, moment._replace(told=moment.told[:at]))])
            text = say("trace/numbered-round-end", number=args[0]) if args else say(f"trace/{kind}")
            waiting.append((earlier, text))
    for number, line in told:
        while waiting and waiting[0][0] <= number:
            yield BREAK, waiting.pop(0)[1]
        yield number, line
    yield from ((BREAK, text) for _, text in waiting)
