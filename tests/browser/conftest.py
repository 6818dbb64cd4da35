"""A real Chromium that opens only what the tests have written or started."""

import os

import pytest

from tests.studio.conftest import folder, studio  # noqa: F401


@pytest.fixture(scope="session")
def browser():
    # Imported here, because `make test` collects these tests without Playwright.
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM", "/usr/bin/chromium")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page logs, throws, alerts or asks for anything."""
    trouble, contexts = [], []

    def open_file(path, width=1280, height=800, motion="reduce"):
        size = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=size, reduced_motion=motion, offline=True))
        page, address = contexts[-1].new_page(), path.as_uri()
        page.on("console", lambda message: trouble.append(f"console: {message.text}"))
        page.on("pageerror", lambda problem: trouble.append(f"error: {problem}"))
        page.on("dialog", lambda dialog: (trouble.append("dialog"), dialog.dismiss()))
        page.on("request", lambda asked: asked.url == address or trouble.append(asked.url))
        page.goto(address)
        return page

    yield open_file
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def browse(browser, studio):  # noqa: F811
    """Opens a screen of `studio`, such as `#/new/ludo`, or a seat's link, each in a browser of
    its own. The test fails if the page logs, throws, alerts or asks another server."""
    trouble, contexts = [], []

    def hear(message):
        if not message.text.startswith("WebSocket connection"):  # Tests stop the server.
            trouble.append(f"console: {message.text}")

    def open_screen(screen="", width=1280, height=800, motion="reduce", **options):
        size = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=size, reduced_motion=motion, **options))
        page, own = contexts[-1].new_page(), (f"http://{studio.host}/", "blob:", "data:")
        page.on("console", hear)
        page.on("pageerror", lambda problem: trouble.append(f"error: {problem}"))
        page.on("dialog", lambda dialog: (trouble.append("dialog"), dialog.dismiss()))
        page.on("request", lambda asked: asked.url.startswith(own) or trouble.append(asked.url))
        page.goto(screen if screen.startswith("http") else studio.link(screen))
        return page

    yield open_screen
    for context in contexts:
        context.close()
    assert trouble == []
