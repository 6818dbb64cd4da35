"""Writes the parser's tables from the grammar. `make tables` runs this.

`tables.json` has the tokens, and the rules in the order of their numbers. `states.jsonl` has a line
for each state: its number, where each token or symbol leads, and each rule that it finishes, with
the tokens before which it does.
"""

import json
from functools import cache
from pathlib import Path

from lark import Lark
from lark.grammar import Rule
from lark.parsers.lalr_analysis import Shift

from ruleplay.sources.writing import write_atomically
from ruleplay.syntax.tables import ABSENT, KEEP, SPREAD, SYMBOL, grammar

FOLDER = Path(__file__).parent.parent / "grammar"
STARTS = ["rule_file", "trace_file", "values"]


@cache
def lark_parser() -> Lark:
    """Lark's own parser."""
    # The contextual lexer would read `a island` as `a is land`.
    return Lark(grammar(), parser="lalr", lexer="basic", start=STARTS)


def generated() -> dict[str, str]:
    """The text of each file, by its name."""
    made = lark_parser()
    table = made.parser.parser.parser.parse_table
    literals = {t.name: t.pattern.value for t in made.terminals if t.pattern.type == "str"}
    symbols = {rule.origin.name: SYMBOL + rule.origin.name for rule in made.rules}
    names = literals | symbols
    rule_numbers = {rule: number for number, rule in enumerate(made.rules)}

    # Lark's numbers for the states differ from run to run. These go by the order of reaching them.
    reached = [table.start_states[start] for start in STARTS]
    numbers = {state: number for number, state in enumerate(reached)}
    states = []
    for state in reached:
        shifts, finished = {}, {}
        row = {names.get(name, name): step for name, step in table.states[state].items()}
        for name, (action, target) in sorted(row.items()):
            if action is not Shift:
                finished.setdefault(rule_numbers[target], []).append(name)
                continue
            if target not in numbers:
                numbers[target] = len(reached)
                reached.append(target)
            shifts[name] = numbers[target]
        endings = [(rule, " ".join(before)) for rule, before in sorted(finished.items())]
        states.append(json.dumps([numbers[state], shifts, endings], separators=(",", ":")) + "\n")

    head = {
        "comment": "Written by `make tables` from the Lark grammar; do not edit.",
        "literals": sorted(literals.values()),
        "patterns": {
            t.name: t.pattern.to_regexp() for t in made.terminals if t.name not in literals
        },
        "ignored": made.ignore_tokens,
        "starts": {start: [n, numbers[table.end_states[start]]] for n, start in enumerate(STARTS)},
    }
    rules = ",\n".join(f"    {json.dumps(_rule(rule))}" for rule in made.rules)
    opening = json.dumps(head, indent=2).removesuffix("\n}")
    return {
        "tables.json": f'{opening},\n  "rules": [\n{rules}\n  ]\n}}\n',
        "states.jsonl": "".join(states),
    }


def _rule(rule: Rule) -> tuple:
    """The fields of ruleplay's own `Rule`."""
    return (
        SYMBOL + rule.origin.name,
        len(rule.expansion),
        rule.alias or rule.origin.name,
        _children(rule),
        bool(rule.options.expand1 and not rule.alias),
    )


def _children(rule: Rule) -> tuple[tuple[int, int], ...]:
    children, symbols = [], iter(enumerate(rule.expansion))
    for absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if absent:
            children.append((ABSENT, 0))
            continue
        place, symbol = next(symbols)
        if not symbol.is_term:
            children.append((SPREAD if symbol.name.startswith("_") else KEEP, place))
        elif rule.options.keep_all_tokens or not symbol.filter_out:
            children.append((KEEP, place))
    return tuple(children)


if __name__ == "__main__":
    for name, text in generated().items():
        write_atomically(FOLDER / name, text)
