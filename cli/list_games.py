"""`ruleplay list`."""

import textwrap
from collections.abc import Sequence
from typing import Any

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags, json_flag
from ruleplay.compiler.compose import compose
from ruleplay.compiler.rules import player_counts
from ruleplay.compiler.traits import GROUPS, traits_of
from ruleplay.diagnostics.words import say
from ruleplay.model import values
from ruleplay.runtime.game import Game
from ruleplay.sources import loader
from ruleplay.sources.layers import Stack, about_of, open_stack, translation_of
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
        return
    for group in GROUPS:
        output.say(say(f"list/group/{group}"))
        for found in (one for one in games if one["group"] == group):
            _entry(f"{found['name']} ({_players(found)})", found["about"], shows=found["shows"])
        output.say()
    output.say(say("list/next-steps"))


def _summary(name: str, stack: Stack, variant: str | None = None) -> dict[str, Any]:
    headings = [layer.heading for layer in stack if layer.heading]
    rules, words = compose(stack, variant), translation_of(stack)
    return {
        "name": name,
        "title": words.text(headings[-1].title.text),
        "about": words.text(syntax.doc_of(headings[-1])),
        "players": list(player_counts(rules)),
        **traits_of(rules)._asdict(),
    }


def _details(name: str, game: Game) -> dict[str, Any]:
    stack, words = game.stack, game.compiled.words
    base = loader.shipped_name(stack[0].source) or ""
    return {
        **_summary(name, stack, game.compiled.tree.variant),
        "variants": [
            {"name": v.name, "about": words.text(v.doc)}
            for v in game.compiled.tree.variants.values()
        ],
        "options": [
            {
                "name": name,
                "value": option.text,
                "allowed": str(values.allowed(option.type)),
                "question": words.text(option.declared.doc),
            }
            for name, option in game.compiled.options.items()
        ],
        "house_rules": [
            {"name": rule, "about": about_of(open_stack(f"{base}/{rule}"))}
            for rule in loader.shipped_house_rules(base)
        ],
    }


def _players(found: dict[str, Any]) -> str:
    counts = found["players"]
    key = "list/range-of-players" if counts[1:] else "list/players"
    return say(key, fewest=counts[0], count=counts[-1])


def _entry(heading: str, about: str, margin: str = "  ", shows: Sequence[str] = ()) -> None:
    output.say(margin + heading)
    parts = ", ".join(say(f"list/shows/{trait}") for trait in shows)
    shown = textwrap.wrap(say("list/shows", parts=parts), 90) if parts else ()
    for line in (*textwrap.wrap(about, 90), *shown):
        output.say(f"{margin}    {line}")


def _show(found: dict[str, Any]) -> None:
    _entry(f"{found['title']} ({_players(found)})", found["about"], "", found["shows"])
    for key in ("variants", "options", "house_rules"):
        if found[key]:
            output.say("\n" + say(f"list/{key}"))
        for item in found[key]:
            if key == "options":
                allowed = say("list/allowed", allowed=item["allowed"])
                _entry(f"{item['name']} = {item['value']}", f"{item['question']} {allowed}")
            else:
                _entry(item["name"], item["about"])
