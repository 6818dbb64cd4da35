"""What can be chosen for a new table, and the games that there are to go on with."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ruleplay.compiler.compose import compose
from ruleplay.compiler.rules import player_counts
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.model import values
from ruleplay.model.setup import Setup
from ruleplay.model.types import Kind
from ruleplay.render.narration.names import Names
from ruleplay.runtime.game import Game
from ruleplay.sources import loader
from ruleplay.sources.layers import Stack, about_of, title_of, with_house_rule
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Json
from ruleplay.studio.tables.tables import PLAYTESTS
from ruleplay.traces.playtest_notes import Stamp

_EXTENDS = re.compile(r"(?m)^extends\s+(.+)")
_MOST_LISTED = 50


def choices_for(folder: Folder, stack: Stack, base: Stack, setup: Setup) -> Json:
    """`base` is the stack without the house rules that are switched on."""
    counts = [*player_counts(compose(stack, setup.variant))]
    game = Game(stack, setup._replace(players=setup.players if setup.players in counts else None))
    compiled, names = game.compiled, Names(game.compiled)
    words = compiled.words
    return {
        "title": game.title,
        "about": words.text(compiled.tree.files[0].doc),
        "counts": counts,
        "players": len(game.players),
        "variant": game.variant,
        "variants": [
            {"name": one.name, "title": names.of(one.name), "about": words.text(one.doc)}
            for one in compiled.tree.variants.values()
        ],
        "options": [
            {
                "name": name,
                "question": words.text(option.declared.doc) or names.of(name),
                "value": game.options[name],
                "text": option.text,
                "members": [
                    {"text": text, "title": names.member(option.type, number)}
                    for number, text in enumerate(option.type.texts)
                ]
                if isinstance(option.type, Kind)
                else [],
                "allowed": str(values.allowed(option.type)),
            }
            for name, option in compiled.options.items()
        ],
        "house_rules": [*_house_rules(folder, base)],
        "strategies": [{"name": name, "title": names.of(name)} for name in game.strategies],
    }


def _house_rules(folder: Folder, base: Stack) -> Iterator[Json]:
    first = base[0].source
    shipped = loader.shipped_house_rules(loader.shipped_name(first) or "")
    for name in [*shipped, *folder.names(loader.SUFFIX)]:
        with suppress(RuleplayError):
            if name not in shipped:
                line = _EXTENDS.search(folder.read(name).text)
                if not line or Path(first.name).stem not in line[1]:
                    continue
            if len(stack := with_house_rule(base, name)) > len(base):
                yield {"name": name, "title": title_of(stack), "about": about_of(stack)}


def saved_tables(folder: Folder) -> Iterator[Json]:
    """The latest first. Only their first lines are looked at."""
    paths = [path for path in (folder.root / PLAYTESTS).glob("*.trace") if folder.holds(path)]
    dated = sorted(((path.lstat().st_mtime, path) for path in paths), reverse=True)
    for changed, path in dated[:_MOST_LISTED]:
        with suppress(RuleplayError):
            text = folder.read_bytes(folder.name_of(path)).decode(errors="replace")
            if Stamp.of(text.partition("\n")[0].rstrip()):
                players = re.search(r"(?m)^players (.*)", text)
                yield {
                    "id": path.stem,
                    "changed": changed,
                    "players": players[1].replace('"', "") if players else "",
                }
