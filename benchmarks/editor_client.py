"""An editor in miniature: pygls's client, talking to `ruleplay lsp` on its standard streams."""

import asyncio
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from lsprotocol import types
from pygls.lsp.client import LanguageClient

_PATIENCE = 120


class Editor(AbstractContextManager["Editor"]):
    """Each call returns when the server has answered."""

    def __init__(self, capabilities: types.ClientCapabilities | None = None) -> None:
        self._runner = asyncio.Runner()
        self._client = LanguageClient("editor", "1")
        self._versions: dict[str, int] = {}
        self._published: dict[str, asyncio.Queue[types.PublishDiagnosticsParams]]
        self._published = defaultdict(asyncio.Queue)
        self._client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self._published[params.uri].put_nowait(params)
        )
        self._runner.run(self._client.start_io(sys.executable, "-m", "ruleplay.cli", "lsp"))
        params = types.InitializeParams(capabilities or types.ClientCapabilities())
        self.server = self.request(types.INITIALIZE, params).capabilities
        self.notify(types.INITIALIZED, types.InitializedParams())

    def __exit__(self, *_: object) -> None:
        """Fails if the server has complained, which it does only of its own faults."""
        process = self._client._server
        assert process and process.stderr
        self.request(types.SHUTDOWN, None)
        self.notify(types.EXIT, None)
        complaints = self._runner.run(asyncio.wait_for(process.stderr.read(), _PATIENCE))
        self._runner.run(self._client.stop())
        self._runner.close()
        if complaints or process.returncode:
            raise RuntimeError(f"Status {process.returncode}:\n{complaints.decode()}")

    def request(self, method: str, params: object) -> Any:
        """The server's answer."""

        async def ask() -> Any:
            return await self._client.protocol.send_request_async(method, params)

        return self._runner.run(asyncio.wait_for(ask(), _PATIENCE))

    def notify(self, method: str, params: object) -> None:
        """Tells the server something."""

        async def tell() -> None:
            self._client.protocol.notify(method, params)

        self._runner.run(tell())

    def write(self, uri: str, text: str) -> None:
        """Opens or changes a document, without saving it."""
        known = uri in self._versions
        version = self._versions[uri] = self._versions.get(uri, 0) + 1
        if known:
            document = types.VersionedTextDocumentIdentifier(version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            params = types.DidChangeTextDocumentParams(document, [change])
            self.notify(types.TEXT_DOCUMENT_DID_CHANGE, params)
        else:
            item = types.TextDocumentItem(uri, "ruleplay", version, text)
            self.notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))

    def close(self, uri: str) -> None:
        """Closes a document and drops its changes."""
        del self._versions[uri]
        params = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
        self.notify(types.TEXT_DOCUMENT_DID_CLOSE, params)

    def diagnostics(self, uri: str) -> Sequence[types.Diagnostic]:
        """The next ones to be published for the document's newest text."""
        while True:
            found = self._runner.run(asyncio.wait_for(self._published[uri].get(), _PATIENCE))
            if found.version == self._versions.get(uri):
                return found.diagnostics
