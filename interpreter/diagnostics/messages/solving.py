"""The wording of the diagnostics about solving."""

MESSAGES: dict[str, tuple[str, str]] = {
    # Solving
    "unsolvable.players": (
        "Best play is defined for one or two players, and this game has {count}.",
        'Solve it for random play, or estimate good play with "ruleplay simulate --bots mcts".',
    ),
    "unsolvable.bot": ('The bot "best" cannot play this game.', 'The bot "mcts" plays any game.'),
    "unsolvable.secrets": (
        "Best play cannot be worked out for a game with secrets, and this is one.",
        'Solve it for random play, or estimate good play with "ruleplay simulate --bots mcts".',
    ),
    "unsolvable.states": (
        "This game has more than {limit} states, which is too many to solve.",
        'Estimate its chances with "ruleplay simulate". Fewer players or a higher --max-states '
        "may let it be solved.",
    ),
    "unsolvable.depth": (
        "This game still comes to new states after {depth} steps, which is too long to solve.",
        'Does some number keep growing? Estimate the chances with "ruleplay simulate", or raise '
        "--max-states.",
    ),
    "unsolvable.memory": (
        "The states and moves of this game need more memory than a limit of {limit} states allows.",
        'Estimate its chances with "ruleplay simulate". Fewer players or a higher --max-states '
        "may let it be solved.",
    ),
    "unsolvable.rounding": (
        "This game can last so long that rounding would spoil its chances, and it is too large to "
        "solve without rounding.",
        "Does it wait for something very rare, such as a long streak? Make that more likely, or "
        "the game smaller.",
    ),
    "unsolvable.close": (
        "In this game, gains too small to measure can add up and decide which move is best, and it "
        "is too large to solve without rounding.",
        "Can a player wait for something very rare, such as a long streak? Make that more likely, "
        "or the game smaller.",
    ),
    "bad-request.flags": ("{message}", 'See "{command} --help".'),
    "bad-request.value": ("{name} cannot be {value}.", "It must be {allowed}."),
}
