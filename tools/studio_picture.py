"""Takes the README's picture of the studio: a game in progress, beside its rules.

It needs the built page, Playwright and Chromium, as `make test-browser` does.
"""

import io
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

import ruleplay
from ruleplay.studio.folder import Folder
from ruleplay.studio.tables.tables import Tables

PICTURE = Path(__file__).parent.parent / "docs" / "studio.png"
GAME, PLAYERS, SEED, TURNS = "safiras", ["Ann", "Ben", "Cleo"], 4, 7


def table_in(folder: Path) -> str:
    """One at which the first player has to decide."""
    play = ruleplay.load(GAME, players=PLAYERS).start(SEED)
    while play.turns < TURNS or not isinstance(play.next, ruleplay.Decision) or play.next.seat:
        play.step()
    return Tables(Folder(folder), "", 0).open(play, ["human", "random", "random"], SEED)


def screenshot(address: str, folder: Path, table: str) -> bytes:
    """Of the desk."""
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM", "/usr/bin/chromium")
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 1440, "height": 800}, reduced_motion="reduce"
        )
        bench = "bench " + json.dumps([folder.as_uri(), GAME], separators=(",", ":"))
        stored = {bench: json.dumps({"table": table, "players": len(PLAYERS)}), "divider": "38"}
        page.add_init_script(f"Object.assign(localStorage, {json.dumps(stored)})")
        page.set_default_timeout(120_000)
        page.goto(f"{address}#/desk/{GAME}")
        page.wait_for_selector("[data-marked]")
        page.select_option(".editor-bar select", label="turn")
        page.wait_for_selector(".cm-activeLine span").evaluate("word => word.scrollIntoView()")
        return page.screenshot()


def main() -> None:
    """Writes it with few colours, to keep it small."""
    with TemporaryDirectory() as home:
        folder = Path(home, "games").resolve()
        folder.mkdir()
        table = table_in(folder)
        command = [str(Path(sys.executable).with_name("ruleplay")), "studio", "--no-browser"]
        own = os.environ | {"XDG_STATE_HOME": home, "HOME": home}
        with subprocess.Popen(command, cwd=folder, env=own, stdout=subprocess.PIPE) as studio:
            assert studio.stdout
            try:
                taken = screenshot(studio.stdout.readline().decode().strip(), folder, table)
            finally:
                studio.terminate()
    Image.open(io.BytesIO(taken)).convert("RGB").quantize(256).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
