"""What a piece of the checked tree reads, writes and runs. A roll writes the dice."""

from enum import Enum, auto

from ruleplay.model import card_nodes as cards
from ruleplay.model import tile_nodes, tree
from ruleplay.model.attributes import Attribute


class Fact(Enum):
    """What changes during a game besides the attributes."""

    ACTIVE = auto()
    DICE = auto()
    TURN_NUMBER = auto()


class Summary:
    """With the bodies that the piece uses, but not with those that it puts off."""

    def __init__(self, root: object) -> None:
        self.reads: set[Attribute | Fact] = set()
        self.writes: set[Attribute | Fact] = set()
        self.runs: set[tree.Body] = set()
        self.puts_off: set[tree.Body] = set()
        for node in tree.walk(root):
            self.writes.update(written_by(node))
            match node:
                case tree.Get() | tree.Active() | tree.Face():
                    self.reads.update(_facts(node))
                case tree.TurnNumber():
                    self.reads.add(Fact.TURN_NUMBER)
                case tree.Later():
                    self.puts_off.add(node.body)
                case tree.Use() | tree.Perform() | cards.Do() if (
                    node.body and node.body not in self.runs
                ):
                    self.runs.add(node.body)
                    for name, found in vars(summary_of(node.body)).items():
                        vars(self)[name] |= found


def summary_of(body: tree.Body) -> Summary:
    """Worked out once, and kept with the body."""
    summary: Summary = vars(body).get("summary") or Summary(body.lines)
    vars(body)["summary"] = summary
    return summary


def written_by(node: tree.Node) -> list[Attribute | Fact]:
    """What one statement changes by itself, without the blocks in it."""
    match node:
        case tree.Assign():
            return _facts(*node.places)
        case tree.ChangeList():
            return _facts(node.place)
        case tree.Deal():
            return _facts(node.stock, node.place)
        case tree.Move():
            return _facts(node.piece)
        case tree.Roll():
            return [Fact.DICE]
        case cards.Shuffle():
            return _facts(*node.piles)
        case cards.Draw():
            return _facts(node.source, node.target, node.refill or node.source)
        case tile_nodes.Lay():
            return written_by(node.put) + written_by(node.noting)
        case cards.Put():
            return _facts(node.source, node.target)
    return []


def _facts(*places: tree.Expr) -> list[Attribute | Fact]:
    found: list[Attribute | Fact] = []
    for place in places:
        whole = tree.whole(place)
        if isinstance(whole, tree.Get):
            found.append(whole.attribute)
        elif isinstance(whole, tree.Active | tree.Face):
            found.append(Fact.ACTIVE if isinstance(whole, tree.Active) else Fact.DICE)
    return found
