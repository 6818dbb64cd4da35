"""Puts the checked lines back under their declarations. Only the pages ask for this."""

from functools import partial
from itertools import groupby

from ruleplay.compiler.check.paraphrase import Paraphrases
from ruleplay.compiler.keys import keyed, target_of
from ruleplay.compiler.rules import Rules
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.model import tree
from ruleplay.model.checked import CheckedGame
from ruleplay.model.outline import AbilityBlock, Inert, Outline, Passage
from ruleplay.syntax import tree as syntax

_LITERALS = (syntax.ListOf, syntax.SetOf, syntax.FieldNumber, syntax.Integer)


def outline_of(rules: Rules, game: CheckedGame) -> Outline:
    """A line that was checked in several ways is given in the first."""
    names = _names(rules, game)
    checked: dict[Span, tree.Node] = {}
    for one in game.nodes():
        if not isinstance(one, tree.Expr | tree.Items | tree.Settle | tree.Landing | tree.Extended):
            checked.setdefault(one.span, one)

    def passage(node: syntax.Node) -> Passage:
        body: syntax.Nodes | None = getattr(node, "body", None)
        head = tuple(part for part in vars(node).values() if part is not body)
        lines = body and tuple(checked.get(line.span) or _inert(line) for line in body)
        name, key = getattr(node, "name", None), next(keyed(node))[0]
        return Passage(
            name.text if isinstance(name, syntax.Name) else "",
            node.span,
            syntax.doc_of(node),
            [names[word.span] for word in syntax.walk(head) if word.span in names],
            lines,
            None if rules.added_to(key) else _literal(body or (), lines or ()),
            ("", "") if isinstance(node, syntax.Turn) else key,
        )

    phases: list[syntax.Node] = []
    for named, run in groupby(rules.turn, lambda line: isinstance(line, syntax.Phase)):
        lines = tuple(run)
        phases += lines if named else [syntax.Turn(lines[0].span, lines)]
    limits: dict[str, list[Passage]] = {}
    for node in rules.declarations.values():
        if isinstance(node, syntax.Rule | syntax.Allow):
            limits.setdefault(node.decision.text, []).append(passage(node))
    uses: dict[Source, list[tuple[int, int, str]]] = {}
    for span in sorted(names, key=lambda span: (span.line, span.column)):
        uses.setdefault(span.source, []).append((span.line, span.column, names[span]))
    board = rules.board
    parts = (board, *rules.board_changes.get(board.name.text, ())) if board else ()
    blocks: dict[str, list[AbilityBlock]] = {}
    for (_, name), node in rules.declarations.items():
        if isinstance(node, syntax.OwnAbility | syntax.SharedAbility):
            card = node.card.text if isinstance(node, syntax.OwnAbility) else None
            block = AbilityBlock(passage(node), card, name.partition(" of ")[2])
            blocks.setdefault(node.name.text, []).append(block)
    changes = {
        kind: [passage(syntax.Turn(lines[0].span, tuple(lines)))]
        for kind, lines in rules.kind_changes.items()
    }
    additions: dict[tuple[str, str], list[tuple[str, Passage]]] = {}
    for added in rules.all(syntax.Addition):
        own = passage(added)._replace(names=[])
        additions.setdefault(target_of(added), []).append((added.side, own))
    return Outline(
        {key: passage(node) for key, node in rules.declarations.items()},
        list(map(passage, phases)),
        list(map(passage, parts)),
        limits,
        [(passage(node), node.count.span.text) for node in rules.all(syntax.Pieces)],
        {
            event.name.text
            for event in rules.all(syntax.Event)
            if set(map(type, event.body)) - {syntax.Sentence} == {syntax.FieldValue}
        },
        uses,
        [(passage(n), n.kind.text, blocks.get(n.name.text, [])) for n in rules.all(syntax.Ability)],
        {
            name: [passage(node), *changes.get(name, ())]
            for (_, name), node in rules.declarations.items()
            if isinstance(node, syntax.TableKind | syntax.SheetKind)
        },
        additions,
        partial(Paraphrases, tuple(layer.tree for layer in rules.stack), game),
    )


def _names(rules: Rules, game: CheckedGame) -> dict[Span, str]:
    """Where each is used. An attribute after a dot does not count."""
    heads = {declared.head for declared in game.declarations.values()}
    types = {name for sort, name in game.declarations if sort == "kind"}
    nodes = list(syntax.walk(tuple(rules.declarations.values())))
    after_dot = {node.name for node in nodes if isinstance(node, syntax.Member)}
    return {
        node.span: node.text
        for node in nodes
        if isinstance(node, syntax.Name) and node not in after_dot
        if node.text in types or game.references.get(node.span) in heads
    }


def _inert(line: syntax.Node) -> tree.Node:
    """Sentences deeper in it are left out, with their conditions."""
    said = [one for one in (line, *getattr(line, "body", ())) if isinstance(one, syntax.Sentence)]
    sentences = tuple(tree.Sentence(one.span, one.text) for one in said)
    return sentences[0] if isinstance(line, syntax.Sentence) else Inert(line.span, sentences)


def _literal(body: syntax.Nodes, lines: tree.Lines) -> tree.Expr | None:
    pairs = zip(body, lines, strict=True)
    match [pair for pair in pairs if not isinstance(pair[0], syntax.Sentence)]:
        case [(syntax.Case(value=written), tree.Case(value=value))]:
            return value if isinstance(written, _LITERALS) else None
    return None
