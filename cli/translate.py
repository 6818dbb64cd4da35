"""`ruleplay translate`."""

import click

from ruleplay.cli import output
from ruleplay.cli.flags import json_flag
from ruleplay.diagnostics.languages import ENGLISH, LOCALES
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import say
from ruleplay.sources import loader
from ruleplay.sources.layers import open_stack
from ruleplay.sources.writing import write_atomically


@click.command("translate")
@click.argument("game", metavar="FILE")
@click.option(
    "--to",
    "code",
    type=click.Choice(list(LOCALES), case_sensitive=False),
    help="The language to translate into. Default: de, or en for a file in German.",
)
@json_flag
def command(game: str, code: str | None, as_json: bool) -> None:
    """Write or update the .po file in which a game is translated.

    It stands beside the rule file, and has an entry for each sentence and name. No translation
    that is in it is ever lost.
    """
    from ruleplay.compiler.translation_template import template

    stack = open_stack(game)
    rules = stack[-1].source
    assert rules.path
    if loader.shipped_name(rules) and not game.endswith(loader.SUFFIX):
        raise error("bad-request.shipped-translation", None, name=game)
    own = next(filter(None, (layer.language for layer in reversed(stack))), ENGLISH)
    code = code or next(other for other in LOCALES if other != own)
    found = template(stack, code)
    counts = {name: count for name, count in found._asdict().items() if name != "text"}
    if not any(counts.values()):
        raise error("bad-request.own-language", None, file=rules.name, code=code)
    path = loader.translation_path(rules.path, code)
    write_atomically(path, found.text)
    if as_json:
        output.document({"ok": True, "file": str(path), "language": code, **counts})
        return
    output.say(say("saving/wrote", file=path))
    for name, count in counts.items():
        if count:
            output.say("  " + say(f"translate/{name}", count=count))
