"""What people type at the table, in English or in the language that is spoken."""

from contextlib import suppress

from ruleplay.diagnostics.languages import ENGLISH, language
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.translation import folded
from ruleplay.model.types import TRUTH, Kind
from ruleplay.render.narration.names import Names
from ruleplay.runtime.play import Play

COMMANDS = ("hint", "why", "undo", "board", "random", "quit", "help")


def spoken(name: object) -> str:
    """A name of the rule file as words."""
    return str(name).replace("_", " ")


def plainly(text: str) -> str:
    """A name without what a person may type in another way. Its words stay apart."""
    return " ".join(spoken(Source("", text).text).replace('"', "").casefold().split())


def spellings(word: str) -> list[str]:
    """Of one of our words. The first is the one that is shown."""
    return [*say(f"typed/{word}").split(", "), word]


def is_word(text: str, word: str) -> bool:
    """Whether a text is one of them."""
    return folded(text) in map(folded, spellings(word))


def command_of(text: str) -> str | None:
    """One of `COMMANDS`."""
    text = text.removeprefix("/").replace("?", "help")
    return next((word for word in COMMANDS if is_word(text, word)), None)


def in_own_names(game: Compiled, site: Site, text: str) -> str:
    """Puts the rule file's names in place of shown ones, where only one can be meant."""
    kinds = [part.item for part in site.parts if isinstance(part.item, Kind)]

    def own(typed: str) -> str:
        for word in ("none", *(TRUTH.texts if TRUTH in kinds else ())):
            if is_word(typed, word) and not any(typed in kind.index for kind in kinds):
                return word
        found = game.words.meant(typed, filter(None, [site.way_out]))
        for kind in (kind for kind in kinds if kind is not game.players):
            found += game.words.meant(typed, (m for m in kind.members if isinstance(m, str)), kind)
        with suppress(ValueError):
            (typed,) = set(found)
        return typed

    if (whole := own(text)) != text:
        return whole
    between = "," if "," in text else " "
    return between.join(own(piece.strip()) if piece else "" for piece in text.split(between))


def head_of(play: Play) -> str:
    """What is asked for. In English that is the beginning of its line in the trace."""
    game, site = play.game.compiled, play.site
    if language() == ENGLISH or site is None:
        return play.head
    if site.kind is SiteKind.DECISION:
        return f"{play.game.players[play.subject]}, {game.words.spoken(site.name)}"
    names = Names(game)
    what = names.place(site.attribute, play.subject) if site.attribute else names.of(site.name)
    return say(f"play/ask-{site.kind}", name=what)
