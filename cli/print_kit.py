"""`ruleplay print`."""

from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags
from ruleplay.cli.saving import output_flag, paper_flag, save
from ruleplay.diagnostics.words import say
from ruleplay.sources.output_names import check_name


@click.command("print")
@click.argument("game")
@output_flag(".pdf", "Where to write the kit.")
@paper_flag
@click.option(
    "--since",
    metavar="OLD",
    help="Only the cards that differ from an earlier kit, rule file or folder.",
)
@game_flags
def command(game: str, file: Path, paper: str, since: str | None, choices: Choices) -> None:
    """Write a prototype to print, cut out and play."""
    from ruleplay.render.paper import kit
    from ruleplay.render.paper.earlier import earlier_cards
    from ruleplay.runtime.seating import fully_seated

    inputs = [game, *choices.house_rules, *filter(None, [since])]
    check_name(file, ".pdf", map(Path, inputs))
    seated = fully_seated(choices.stack(game), choices.named_setup())
    if since is None:
        printed = kit.print_kit(seated, paper)
    else:
        update = kit.print_update(seated, paper, earlier_cards(since, seated))
        for lines in update.lines:
            output.say(lines)
        if update.printed is None:
            output.say(say("paper/nothing-to-print", old=since))
            return
        printed = update.printed
    output.diagnostics(printed.warnings)
    save(file, printed.pdf, ".pdf", inputs)
