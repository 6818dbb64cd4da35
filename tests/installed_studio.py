"""Tries the studio of a copy that is installed elsewhere."""

import json
import subprocess
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, build_opener

from websockets.sync.client import connect


def the_studio_answers(programs, folder):
    """Whether it serves its script, and opens a table."""
    command = [programs / "ruleplay", "studio", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as studio:
        try:
            address = urlsplit(studio.stdout.readline().strip())
            origin, key = f"http://{address.netloc}", parse_qs(address.query)["key"][0]
            script = build_opener(ProxyHandler({})).open(f"{origin}/built/studio.js").read()
            with connect(f"ws://{address.netloc}/messages", origin=origin, proxy=None) as line:
                for to, args in (("hello", {"key": key}), ("tables/new", {"game": "pig"})):
                    line.send(json.dumps({"id": 1, "to": to, "args": args}))
                    reply = json.loads(line.recv(60))
        finally:
            studio.kill()
    return b"WebSocket" in script and "id" in reply["result"]
