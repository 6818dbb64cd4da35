"""The rules that a page has chosen: a game, and how its switches stand."""

from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say
from ruleplay.model import values
from ruleplay.model.setup import Setting, Setup
from ruleplay.sources.layers import Stack
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Json
from ruleplay.syntax.parser import parse_values


def in_force(folder: Folder, rules: Json) -> tuple[Stack, Setup]:
    """From the page's `Rules`. An option's value is a text, as after `--set`."""
    match rules:
        case {"game": str(game), "players": int() | None as players}:
            house_rules, setup = switches(rules)
            seated = setup._replace(players=players, seat_word=say("name/Player"))
            return folder.stack(game, house_rules), seated
    raise error("bad-request.studio-message", None)


def switches(chosen: Json) -> tuple[tuple[str, ...], Setup]:
    """The house rules, and the variant and options."""
    match chosen:
        case {
            "variant": str() | None as variant,
            "options": dict(options),
            "house_rules": list(house_rules),
        } if all(isinstance(one, str) for one in (*house_rules, *options.values())):
            settings = {name: setting(name, text) for name, text in options.items()}
            return tuple(house_rules), Setup(variant, None, settings)
    raise error("bad-request.studio-message", None)


def setting(name: str, text: str) -> Setting:
    """An option's value, from its text."""
    try:
        return values.literals(parse_values(Source(name, text))), None
    except RuleplayError:
        raise error("bad-request.desk-option", None, name=name, text=text) from None
