"""Respells what must be known before a trace's game can be compiled: its header and `given`s."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from ruleplay.compiler.variants import variants_of
from ruleplay.diagnostics.languages import LOCALES
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.model import values
from ruleplay.model.setup import Setup
from ruleplay.runtime.game import Game
from ruleplay.sources import loader
from ruleplay.sources.layers import Layer, Stack, open_stack, translation_of
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.parser import parse_trace
from ruleplay.traces.read import Script
from ruleplay.traces.typed.respelling import Respeller
from ruleplay.traces.typed.vocabulary import Names, Vocabulary, constants


def with_files_respelled(script: Script) -> Script:
    """The shipped game and its shipped house rules, by their names or their titles."""
    line = script.one(syntax.UseGame)
    if line is None or script.carried:
        return script
    game = _shipped(script, line.game, loader.shipped_games(), lambda name: name)
    rules = loader.shipped_house_rules(game.text)

    def respelled(node: syntax.Node) -> syntax.Node:
        if isinstance(node, syntax.UseHouseRule):
            return node.but(rule=_shipped(script, node.rule, rules, lambda r: f"{game.text}/{r}"))
        return line.but(game=game) if node is line else node

    return script._replace(header=tuple(map(respelled, script.header)))


def _shipped(
    script: Script,
    node: syntax.Name | syntax.Text,
    names: Iterable[str],
    path: Callable[[str], str],
) -> syntax.Name | syntax.Text:
    if node.text.endswith(loader.SUFFIX) or (script.folder / node.text).is_file():
        return node
    by_name = Names("game", names, lambda name: [str(name), path(str(name))])
    if not by_name.meant(node.text):
        by_name = Names("game", names, lambda name: _titles(open_stack(path(str(name)))[-1]))
    return _one_of(node, by_name.meant(node.text))


def _titles(layer: Layer) -> Iterator[str]:
    if layer.heading:
        yield (title := layer.heading.title.text)
        yield from (one.texts.get(title, title) for one in map(layer.glossary, LOCALES) if one)


def _one_of(
    node: syntax.Name | syntax.Text, meant: list[str] | list[int | str]
) -> syntax.Name | syntax.Text:
    if meant[1:]:
        raise error("unknown-name.ambiguous", node.span, name=node.text, names=meant)
    return node.but(text=meant[0]) if meant else node


def with_choices_respelled(
    script: Script, stack: Stack, seated: Callable[[Script], Setup]
) -> Script:
    """The variant, the options and the `given` lines. What is not known is left to the compiler."""
    words = translation_of(stack)

    def variant(node: syntax.Node) -> syntax.Node:
        if isinstance(node, syntax.Name):
            return _one_of(node, words.meant(node.text, variants_of(stack)))
        if isinstance(node, syntax.UseGame) and node.variant:
            return node.but(variant=variant(node.variant))
        return node.but(name=variant(node.name)) if isinstance(node, syntax.UseVariant) else node

    script = script._replace(header=tuple(map(variant, script.header)))
    if script.setup.settings:
        with suppress(RuleplayError):  # The rules may need these options for so many players.
            plain = Game(stack, seated(script)._replace(settings={}))
            speller = Respeller(Vocabulary(plain.compiled))
            script = script._replace(header=tuple(_setting(n, speller) for n in script.header))
    if not script.givens:
        return script
    vocabulary = Vocabulary(Game(stack, seated(script)).compiled)
    nodes = syntax.walk(tuple(layer.tree.declarations for layer in stack))
    declared = {node.text for node in nodes if isinstance(node, syntax.Name)}
    steps = (
        _given(line, vocabulary, declared) if isinstance(line, syntax.Given) else line
        for line in script.steps
    )
    return script._replace(steps=tuple(steps))


def _setting(line: syntax.Node, speller: Respeller) -> syntax.Node:
    if not isinstance(line, syntax.SetOption):
        return line
    options = speller.words.game.options
    name = speller.word(line.name, speller.words.names("option", options))
    if name.text not in options:
        return line
    return line.but(name=name, values=speller.listed(line.values, [options[name.text].type]))


def _given(line: syntax.Given, words: Vocabulary, declared: set[str]) -> syntax.Node:
    """A trace writes such a line as it finds it, so its text is mended and read again."""
    span = line.span
    nodes = [*syntax.walk((line.among, line.assignment))]
    owned = [node.name for node in nodes if isinstance(node, syntax.Member)]
    loose = words.anything | words.of_table | constants("none")
    changes: list[tuple[Span, str]] = []
    for node in nodes:
        if isinstance(node, syntax.FieldNumber):
            changes.append((node.span, values.path_text(node)))
        elif isinstance(node, syntax.Name | syntax.Text):
            is_variable = line.variable and line.variable.text == node.text
            if node.text not in declared and not is_variable:
                meant = (words.owned if node in owned else loose).meant(node.text)
                name = str(_one_of(node, meant).text)
                is_player = name in words.players.exact or not meant
                changes.append((node.span, values.word(name) if is_player else name))
    rows = span.source.lines[: span.end_line]
    for at, text in sorted(changes, key=lambda change: change[0][1:3], reverse=True):
        row = rows[at.line - 1]
        rows[at.line - 1] = row[: at.column - 1] + text + row[at.end_column - 1 :]
    first = rows[span.line - 1]
    rest = first[span.column - 1 :].replace(":", " ", not line.variable).split(None, 1)[1]
    rows[: span.line] = [*[""] * (span.line - 1), f"{first[: span.column - 1]}given {rest}"]
    return parse_trace(Source(span.source.name, "\n".join(rows), span.source.path)).lines[0]
