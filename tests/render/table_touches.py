"""Moves that are made of nothing but what a prompt offers."""

from ruleplay.render.table.choosing import choose


def cells_of(scene):
    return [cell for panel in scene["panels"] for row in panel["rows"] for cell in row["cells"]]


def things_of(scene):
    """All that can be touched on the table."""
    board = scene["board"] or {"fields": {}, "pieces": {}}
    items = [item for some in (*cells_of(scene), *scene["dice"]) for item in some["items"]]
    named = (*items, *scene["panels"], *board["pieces"].values())
    return [*board["fields"], *(one["thing"] for one in named if "thing" in one)]


def offered(prompt):
    buttons = [one["thing"] for one in prompt["buttons"] if not one.get("off")]
    if number := prompt.get("number"):
        numbers = number.get("among") or range(number["low"], number["high"] + 1)
        buttons += [f"{number['sort']}{one}" for one in numbers]
    return [*prompt["marks"], *buttons]


def touched_option(stage, play, draw):
    """Of a random move. Only its confirmation may be refused, and then it begins again."""
    picks = []
    for _ in range(2000):
        answer = choose(stage, play, picks)
        if answer.option is not None:
            return answer.option
        if "refusal" in answer.prompt:
            assert picks[-1] == "done", (picks, answer.prompt["refusal"])
            picks = []
            continue
        assert {*answer.prompt["marks"]} <= {*things_of(stage.scene(play))}
        picks = [*answer.prompt["picks"], draw.choice(offered(answer.prompt))]
    raise AssertionError(f"No move was found for {play.head}.")
