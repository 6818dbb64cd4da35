"""`--lang`, and the help of the commands in that language.

As gettext has it, the key of a help text is its English wording, also for click's own words.
"""

import copy
import gettext
import inspect
import os
import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

import click

from ruleplay.diagnostics.languages import ENGLISH, LOCALES, chosen, language, reconsider
from ruleplay.diagnostics.words import catalogue

_C = TypeVar("_C", bound=click.Command)
_VARIABLE = "RULEPLAY_LANG"
_CLICKS_MODULES = ("core", "decorators", "exceptions", "formatting", "parser", "termui", "types")


def asked_for(args: Sequence[str]) -> str | None:
    """Looked for before click reads the flags, so that its complaints are in that language too."""
    args = args[: args.index("--")] if "--" in args else args
    named = [os.environ.get(_VARIABLE, "")]
    for before, word in zip(["", *args], args, strict=False):
        if before == "--lang" or word.startswith("--lang="):
            named.append(word.removeprefix("--lang="))
    return named[-1].lower() if named[-1].lower() in LOCALES else None


def each_in_its_language(games: Sequence[str]) -> Iterator[str]:
    """One game's `language` line says nothing about the next."""
    asked = chosen()
    for game in games:
        reconsider(asked)
        yield game


def lang_flag() -> click.Option:
    """It only refuses an unknown language; `asked_for` reads it."""
    return click.Option(
        ["--lang"],
        type=click.Choice(list(LOCALES), case_sensitive=False),
        envvar=_VARIABLE,
        expose_value=False,
        help="The language of all that you read. Without it, the rule file's, or else English.",
    )


def own_words(text: str) -> str:
    """A help text, or a message of click."""
    return text if language() == ENGLISH or not text else catalogue().gettext(text)


def _own_plural(one: str, several: str, count: int) -> str:
    if language() == ENGLISH:
        return one if count == 1 else several
    return catalogue().ngettext(one, several, count)


def teach_click() -> None:
    """click asks `gettext`, which knows only one language for the whole process."""
    for name in _CLICKS_MODULES:
        names = vars(getattr(click, name))
        for key, value in list(names.items()):
            if value is gettext.gettext or value is gettext.ngettext:
                names[key] = own_words if value is gettext.gettext else _own_plural


def translated(command: _C) -> _C:
    """A copy with `--lang`, and with its help in the language that is spoken."""
    command = copy.copy(command)
    command.params = [*command.params, lang_flag()]
    if language() == ENGLISH:
        return command
    for part in ("help", "short_help", "epilog"):
        if text := getattr(command, part):
            setattr(command, part, "\n\n".join(map(_paragraph, paragraphs_of(text))))
    command.options_metavar = _in_capitals(command.options_metavar or "")
    if isinstance(command, click.Group):
        command.subcommand_metavar = _in_capitals(command.subcommand_metavar)
    command.params = list(map(_translated_parameter, command.params))
    return command


def paragraphs_of(text: str) -> list[str]:
    """Each in one line, which is its key."""
    paragraphs = inspect.cleandoc(text).replace("\b", "").split("\n\n")
    return [" ".join(one.split()) for one in paragraphs]


def _paragraph(key: str) -> str:
    """click keeps the lines of one that begins with a backspace."""
    text = own_words(key)
    return f"\b\n{text}" if "\n" in text else text


def _translated_parameter(parameter: click.Parameter) -> click.Parameter:
    parameter = copy.copy(parameter)
    if isinstance(parameter, click.Option):
        parameter.help = own_words(parameter.help or "")
        if isinstance(parameter.show_default, str):
            parameter.show_default = own_words(parameter.show_default)
        if parameter.is_flag:
            return parameter
    parameter.metavar = _in_capitals(parameter.make_metavar(click.Context(click.Command(""))))
    return parameter


def _in_capitals(metavar: str) -> str:
    """`FILE.html`, `[GAME]`."""
    return re.sub("[A-Z]{2,}", lambda word: own_words(word[0]), metavar)
