"""Words for a game's rule files and options, as the pages use them."""

from pathlib import PurePath

from ruleplay.compiler.compose import Rules
from ruleplay.model.attributes import OptionValue


def house_rule_titles(rules: Rules) -> list[str]:
    """For each file on top of the base, its title or else its name."""
    return [
        layer.heading.title.text if layer.heading else PurePath(layer.source.name).stem
        for layer in rules.stack[1:]
    ]


def option_text(option: OptionValue) -> str:
    """Its value, as `--set` takes it."""
    return option.text.strip("[]{}") or "nothing"
