"""What the instructions of one variant show: no way to an end, and values that cannot be right."""

from collections.abc import Iterator

from ruleplay.compiler.lower import Emitter
from ruleplay.diagnostics.record import Diagnostic, as_warning, diagnostic, warning
from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.flow import reachable
from ruleplay.machine.instructions import INPUTS
from ruleplay.model import tree
from ruleplay.model.checked import CheckedGame
from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import Kind, Number, core


def program_faults(game: CheckedGame, lowered: Emitter) -> Iterator[Diagnostic]:
    """Only in lines that the game can come to."""
    blocks = lowered.code.blocks
    reached = reachable(blocks, [0])
    certain = [found for block, found in lowered.certain_faults if block in reached]
    if lowered.layout.game_end not in reached:
        # A statement that always fails is the cause, and the missing end only follows from it.
        yield from certain or [_no_end(game)]
        return
    yield from map(as_warning, certain)
    nodes = dict.fromkeys(node for block, node in lowered.visited if block in reached)
    if not any(isinstance(one, tree.Leave) and one.scope is tree.Scope.ROUND for one in nodes):
        yield from _endless_round(game)
    ends = (blocks[block][-1] for block in reached if blocks[block])
    sites = [lowered.sites[end.data[0]] for end in ends if end.op in INPUTS]
    rolled = {site.name for site in sites if site.kind == SiteKind.ROLL}
    for node in nodes:
        match node:
            case tree.Face(die=tree.Expr(constant=(at,))) if game.dice[at].name not in rolled:
                rolled.add(game.dice[at].name)
                yield warning("no-effect.never-rolled", node.span, name=game.dice[at].name)
            case tree.Compare(operator="is"):
                yield from _never_equal(game, node)
            case tree.Assign() if not node.before:
                for place, value in zip(node.places, node.values, strict=True):
                    yield from _roll_in_secret(game, place, value)
            case tree.Assign(values=(value,)) if isinstance(tree.bare(value), tree.Union):
                yield from _roll_in_secret(game, node.places[0], vars(tree.bare(value))["sets"][1])
            case tree.ChangeList(adding=True):
                yield from _roll_in_secret(game, node.place, node.items)
    for die in game.dice:
        if len(die.faces) == 1 and die.span.text[0].isdecimal() and " to " not in die.span.text:
            yield warning("no-effect.one-face", die.span)


def _no_end(game: CheckedGame) -> Diagnostic:
    endings = {node.span for node in game.nodes() if isinstance(node, tree.EndGame)}
    found = diagnostic(
        "never-ends.unreached" if endings else "never-ends.no-ending", game.turn.span
    )
    for ending in sorted(endings, key=lambda span: (span.source.name, span.line))[:3]:
        found = found.also(ending, Phrase("label/game-never-comes-here"))
    return found


def _endless_round(game: CheckedGame) -> Iterator[Diagnostic]:
    """At the first thing that waits for the next round, if there is any."""
    waiting = [body.span for body in (*game.round_endings, *game.round_setups)]
    waiting += [attribute.span for attribute in game.attributes if attribute.per_round]
    waiting += [game.round_number.span] if game.round_number else []
    for span in waiting[:1]:
        yield diagnostic("never-ends.round-unreached", span)


def _never_equal(game: CheckedGame, node: tree.Compare) -> Iterator[Diagnostic]:
    """A number that a die cannot show, or that an attribute cannot hold. A range that depends on
    an option may hold the number under another setting."""
    left, of, written = node.left, node.left.type, node.right.span.text
    if isinstance(left, tree.Face) and left.die.constant:
        fixed = game.dice[left.die.constant[0]].written_out
    else:
        fixed = isinstance(left, tree.Get) and left.attribute.written_out
    if not (fixed and isinstance(of, Number) and written.isdecimal()):
        return
    if not of.low <= int(written) <= of.high:
        facts = {"text": left.span.text, "value": int(written), **of._asdict()}
        yield warning("no-effect.never-equal", node.span, **facts)


def _roll_in_secret(game: CheckedGame, place: tree.Expr, value: tree.Node) -> Iterator[Diagnostic]:
    """A roll that the rules also use openly does not become secret by being kept in a secret."""
    place = tree.whole(place)
    if isinstance(place, tree.Get) and place.attribute.secret:
        named = (core(node.type) for node in tree.walk(value) if isinstance(node, tree.Literal))
        rolls = (node for node in game.nodes() if isinstance(node, tree.Roll))
        openly = (roll for roll in rolls if not (roll.viewer or roll in game.hidden_rolls))
        if any(isinstance(sort, Kind) and sort.name == "Die" for sort in named) and any(openly):
            yield warning("leak.roll", value.span, name=place.attribute.name)
