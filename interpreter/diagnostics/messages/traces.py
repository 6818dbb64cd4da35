"""The wording of the diagnostics about traces."""

MESSAGES: dict[str, tuple[str, str]] = {
    # Traces and examples
    "syntax.trace-header-colon": (
        "No colon belongs after this word.",
        "Write it like this: {word} {rest}",
    ),
    "syntax.trace-player-count": (
        "A trace names its players.",
        'Write their names by seat, as in "players Ada, Ben".',
    ),
    "syntax.trace-player-quotes": (
        "A name with a space or a sign in it needs double quotes.",
        'Write "{name}" in quotes, here and wherever it comes. Between two names put a comma.',
    ),
    "syntax.trace-which-die": (
        "This does not say which die is rolled.",
        'Name it as the rules do, as in "roll number_die: 4".',
    ),
    "syntax.trace-nobody-rolls": (
        "A roll does not say who makes it.",
        "Write it like this: roll {rest}",
    ),
    "syntax.trace-only-examples": (
        '"{word}" belongs in an example of a rule file, not in a trace.',
        'To have a change verified, write it as in "Ada.coins: 5 -> 6".',
    ),
    "syntax.trace-result": (
        "A trace does not say who wins; that follows from its inputs.",
        'Remove this line, or put "#" before it.',
    ),
    "syntax.trace-remark": ('A remark in a trace begins with "#".', ""),
    "syntax.trace-old-value": (
        "An effect gives the old value and the new one.",
        'Write "{place}: ... -> {value}", or leave the line out.',
    ),
    "syntax.trace-who": (
        "A decision begins with the player and its name.",
        'Write it as in "Ada take: 2". For a change, write "{word}: ... -> {value}".',
    ),
    "illegal-move": (
        "{player} cannot {name}: {value}.",
        "Here {player} can {name}: {options}.",
    ),
    "illegal-move.passed": (
        "{player} cannot {name}: {value}.",
        "Nothing was left for {player} to choose, so leave this line out. {waiting}",
    ),
    "illegal-move.roll": ("{name} cannot show {value}.", "It can show: {options}."),
    "illegal-move.deal": ("{value} cannot be dealt to {name}.", "It can be: {options}."),
    "illegal-move.gone": (
        "{value} cannot be dealt to {name}, because none is left to deal.",
        "It can be: {options}.",
    ),
    "unexpected-input": ('The game is waiting for "{head}" here.', "{waiting}"),
    "other-course": ('The other rules give "{other}", not "{recorded}".', ""),
    "surplus-input": ("The game is over before this line.", "{result}"),
    "surplus-input.api": ("The game is over.", "{result}"),
    "different-effect": ("The rules do not give this effect.", "{actual}"),
    "different-turn": ("This is not the turn that begins here.", "{actual}"),
    "hidden-value": (
        "This value is hidden, so the game cannot be followed from here.",
        "Use the full trace, not one player's view of it.",
    ),
    "hidden-value.answer": (
        "The answer may depend on something that this player did not see.",
        "Leave out --as to re-judge the whole game, with its secrets.",
    ),
    "hidden-value.slip": (
        "The trace cannot be followed from here.",
        "Leave out --as to see where and why. That may show secrets.",
    ),
    "hidden-value.unreadable": (
        "{file} has a line that cannot be read.",
        "Leave out --as to see where and why. That may show secrets.",
    ),
    "bad-trace.no-game": (
        "This trace does not say what game it is of.",
        'Begin with a line such as "game safiras".',
    ),
    "bad-trace.late-header": (
        "This line belongs at the top, before the first roll or decision.",
        "Move it up.",
    ),
    "bad-trace.stray-text": (
        'This line of a rule file has no "file" line above it.',
        'Put a line such as: file "my-game.rules": above it, or remove it.',
    ),
    "bad-trace.outside": (
        "This trace carries its rule files, and this is not the one that it carries here.",
        "To judge it under other rules, use replay with --rules or --with.",
    ),
    "bad-trace.unnamed-file": (
        'The top of this trace has no "with" line for this file.',
        "Put the line back. To judge the game without this file, use replay with --rules.",
    ),
    "bad-trace.roll-by": ('The only such line is "roll by hand".', ""),
    "bad-request.undo": ("There is nothing to undo.", ""),
    "example-failed": ('The example expects "{expected}", but {actual}.', "{hint}"),
    "example-failed.allowed": (
        "The example expects this to be refused, but the rules allow it.",
        "The legal options here are {options}.",
    ),
    "example-failed.other-rule": (
        'The example expects the rule "{name}" to refuse this, but {actual}.',
        "{hint}",
    ),
    "misplaced.given": (
        '"given" must come before the first turn.',
        "Move it up, or split the example in two.",
    ),
}
