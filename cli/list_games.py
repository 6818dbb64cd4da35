"""`ruleplay list`."""

import textwrap
from typing import Any

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags, json_flag
from ruleplay.compiler.compose import compose, player_counts
from ruleplay.diagnostics.words import say
from ruleplay.model import values
from ruleplay.runtime.game import Game
from ruleplay.sources import loader
from ruleplay.sources.layers import Stack, open_stack
from ruleplay.syntax import tree as syntax


@click.command("list")
@click.argument("game", required=False)
@game_flags
@json_flag
def command(game: str | None, choices: Choices, as_json: bool) -> None:
    """Show the shipped games, or one game's variants, options and house rules."""
    if game:
        found = _details(game, choices.load(game))
        output.document(found) if as_json else _show(found)
        return
    games = [_summary(name, open_stack(name)) for name in loader.shipped_games()]
    if as_json:
        output.document({"games": games})
    else:
        for found in games:
            _entry(f"{found['name']} ({_players(found)})", found["about"], "")


def _summary(name: str, stack: Stack) -> dict[str, Any]:
    headings = [layer.heading for layer in stack if layer.heading]
    return {
        "name": name,
        "title": headings[-1].title.text,
        "about": syntax.doc_of(headings[-1]),
        "players": list(player_counts(compose(stack))),
    }


def _details(name: str, game: Game) -> dict[str, Any]:
    stack = game.stack
    base = loader.shipped_name(stack[0].source) or ""
    house_rules = {
        rule: open_stack(f"{base}/{rule}")[-1].heading for rule in loader.shipped_house_rules(base)
    }
    return {
        **_summary(name, stack),
        "variants": [
            {"name": v.name, "about": v.doc} for v in game.compiled.tree.variants.values()
        ],
        "options": [
            {
                "name": name,
                "value": option.text,
                "allowed": str(values.allowed(option.type)),
                "question": option.declared.doc,
            }
            for name, option in game.compiled.options.items()
        ],
        "house_rules": [
            {"name": rule, "about": syntax.doc_of(heading) if heading else ""}
            for rule, heading in house_rules.items()
        ],
    }


def _players(found: dict[str, Any]) -> str:
    counts = found["players"]
    key = "list/range-of-players" if counts[1:] else "list/players"
    return say(key, fewest=counts[0], count=counts[-1])


def _entry(heading: str, about: str, margin: str = "  ") -> None:
    output.say(margin + heading)
    for line in textwrap.wrap(about, 90):
        output.say(f"{margin}    {line}")


def _show(found: dict[str, Any]) -> None:
    _entry(f"{found['title']} ({_players(found)})", found["about"], "")
    for key in ("variants", "options", "house_rules"):
        if found[key]:
            output.say("\n" + say(f"list/{key}"))
        for item in found[key]:
            if key == "options":
                allowed = say("list/allowed", allowed=item["allowed"])
                _entry(f"{item['name']} = {item['value']}", f"{item['question']} {allowed}")
            else:
                _entry(item["name"], item["about"])
