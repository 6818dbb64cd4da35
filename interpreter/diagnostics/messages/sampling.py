"""The wording of the diagnostics about simulations and exploration."""

MESSAGES: dict[str, tuple[str, str]] = {
    # Bots, simulations and comparisons
    "bad-request.bot": (
        'There is no bot called "{name}".',
        '{hint} The bots are random, mcts (or with a strength, as in "mcts:5000") and best.',
    ),
    "bad-request.bot-strength": (
        'The strength in "{name}" must be a whole number from 1 to {most}.',
        'Write it like this: "mcts:5000".',
    ),
    "bad-request.bot-count": (
        "There are {bots} bots for {players} seats.",
        "Name one bot for all seats, or one for each. --players sets the number of seats.",
    ),
    "bad-request.which-game": ("It happens in game {index} of seed {seed}.", ""),
    "bad-request.no-decision": (
        "The game is not waiting for a decision, so a bot has nothing to choose.",
        "",
    ),
    "bad-request.nothing-to-vary": ("There is no other value to try.", "{hint}"),
    "bad-request.turn": (
        "The trace does not reach the end of turn {turn}.",
        "Name a turn from 0 to {whole}, or none, to go on from where the trace stops.",
    ),
    "bad-request.set-up": ("The trace does not reach the end of the set-up.", ""),
    "bad-request.seat": ("There is no seat {seat}.", "Seats are numbered from 0 to {last}."),
    "bad-request.players-from": (
        "A game that goes on from a trace keeps its players.",
        "Leave out --players.",
    ),
    # Found by exploring
    "never-ends": (
        "After the game below, no roll or decision can end the game any more.",
        "Give the players a way out of this position, or say that the game ends there.",
    ),
    "never-ends.from-start": (
        "This game can never end, whatever is rolled or decided.",
        "Look at what must hold for a win or a draw, and at what keeps it from coming true.",
    ),
    "never-ends.likely": (
        "After the game below, it seems that the game can no longer end.",
        "None of {games} random games from there ended within {turns} turns, and there are too "
        "many states to be sure. If good play can still end it, nothing is wrong.",
    ),
    "never-ends.likely-from-start": (
        "It seems that this game can never end.",
        "None of {games} random games ended within {turns} turns, and there are too many states "
        "to be sure. If good play can end it, nothing is wrong.",
    ),
    "leak.options": (
        'The options of "{name}" tell {player} a secret.',
        'Let the options depend only on what {player} sees, or "reveal" the secret first.',
    ),
    "never-fired": (
        "{what}, whatever is rolled or decided.",
        "See what keeps it from happening, or remove it.",
    ),
}
