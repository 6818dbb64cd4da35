"""Words for a game's rule files and options, as the pages use them."""

from pathlib import PurePath

from ruleplay.diagnostics.words import Phrase, say
from ruleplay.model.attributes import OptionValue
from ruleplay.model.checked import CheckedGame


def house_rule_titles(game: CheckedGame) -> list[str]:
    """For each file on top of the base, its title or else its name."""
    return [file.title or PurePath(file.source.name).stem for file in game.files[1:]]


def option_text(option: OptionValue) -> str:
    """Its value, as `--set` takes it."""
    return option.text.strip("[]{}") or say("page/nothing")


def uncited(reason: object) -> object:
    """Without the path of a rule file, which is no business of a player's."""
    if not isinstance(reason, Phrase):
        return reason
    if reason.key == "refusal/cited":
        return reason.facts["sentence"]
    return Phrase(reason.key, **{name: uncited(fact) for name, fact in reason.facts.items()})
