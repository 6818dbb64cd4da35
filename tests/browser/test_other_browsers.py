"""A smoke test in Firefox and WebKit. Debian: `apt install firefox-esr webkit2gtk-driver xvfb`."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import count

import pytest
from websockets.sync.client import connect

pytestmark = [pytest.mark.browser, pytest.mark.slow]

OFFLINE = """
user_pref("network.dns.disabled", true);
user_pref("app.normandy.enabled", false);
user_pref("app.shield.optoutstudies.enabled", false);
user_pref("messaging-system.rsexperimentloader.enabled", false);
"""
SMOKE = """async () => {
  const faults = [];
  for (const event of ["error", "unhandledrejection", "securitypolicyviolation"])
    addEventListener(event, (one) => faults.push(`${event}: ${one.message ?? one.reason}`));
  const found = async (selector) => {
    for (let tries = 0; !document.querySelector(selector); tries++) {
      if (tries > 1200) throw new Error(`no ${selector} in ${document.body.innerText}`);
      await new Promise((go) => setTimeout(go, 50));
    }
    return document.querySelector(selector);
  };
  await found(".frame");
  location.hash = "#/desk/tic-tac-toe";
  const rules = (await found(".cm-line + .cm-line")).parentNode.textContent;
  location.hash = "#/table/TABLE";
  await found(".frame-screen > .live");
  while (!document.querySelector(".t-result")) {
    const { x, y, width, height } = (await found("[data-marked]")).getBoundingClientRect();
    const { at } = document.querySelector(".live").dataset;
    const touched = document.elementFromPoint(x + width / 2, y + height / 2);
    touched.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    await found(`.live:not([data-at="${at}"])`);
    await new Promise((go) => setTimeout(go, 500));
  }
  return JSON.stringify({ rules, faults, result: (await found(".t-result")).textContent });
}"""


@contextmanager
def listening(home, *command):
    """Runs a browser or its driver, and gives its port on the loopback."""
    if not all(map(shutil.which, (command[0], "xvfb-run"))):
        pytest.skip(f"needs {command[0]} and xvfb-run")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    process = subprocess.Popen(
        ["xvfb-run", "-a", *(str(one).format(port=port) for one in command)],
        env={"PATH": os.environ["PATH"], "HOME": str(home)},
        start_new_session=True,
    )
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.2)
        yield port
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def firefox(home, address, script):
    """By WebDriver BiDi, since Debian has no geckodriver. It can look up no other host."""
    (home / "user.js").write_text(OFFLINE)
    command = ("firefox-esr", "--profile", home, "--remote-debugging-port={port}")
    with (
        listening(home, *command) as port,
        connect(
            f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None, open_timeout=120
        ) as line,
    ):
        ids = count()

        def ask(method, **params):
            line.send(json.dumps({"id": next(ids), "method": method, "params": params}))
            answer = json.loads(line.recv(240))
            assert answer["type"] == "success", answer
            return answer["result"]

        ask("session.new", capabilities={})
        tab = {"context": ask("browsingContext.create", type="tab")["context"]}
        ask("browsingContext.navigate", url=address, wait="complete", **tab)
        found = ask("script.evaluate", expression=f"({script})()", target=tab, awaitPromise=True)
        assert found["type"] == "success", found
        return found["result"]["value"], ask("browsingContext.captureScreenshot", **tab)["data"]


def webkit(home, address, script):
    with listening(home, "WebKitWebDriver", "--port={port}", "--host=127.0.0.1") as port:

        def ask(path, **body):
            line = HTTPConnection("127.0.0.1", port, timeout=240)
            line.request("POST" if body else "GET", path, json.dumps(body) if body else None)
            answer = line.getresponse()
            value = json.load(answer)["value"]
            assert answer.status == 200, value
            return value

        wanted = {"alwaysMatch": {"timeouts": {"script": 200_000}}}
        session = "/session/" + ask("/session", capabilities=wanted)["sessionId"]
        ask(f"{session}/url", url=address)
        found = ask(f"{session}/execute/sync", script=f"return ({script})()", args=[])
        return found, ask(f"{session}/screenshot")


@pytest.mark.parametrize("run", [firefox, webkit])
def test_the_desk_opens_and_a_game_is_played_to_its_end(studio, tmp_path, run):
    desk = studio.page()
    table = desk.new_table("tic-tac-toe", players=["Ada", "Ben"], seats=["human", "human"])
    (home := tmp_path / "browser").mkdir()
    found, picture = run(home, studio.link(), SMOKE.replace("TABLE", table))
    (tmp_path / "end.png").write_bytes(b64decode(picture))
    found = json.loads(found)
    assert found["faults"] == [] and found["rules"].startswith("game")
    # Filling the fields in their order gives the first player a diagonal.
    assert "Ada wins" in found["result"] and desk.catch_up()["scene"]["result"]["winners"] == [0]
