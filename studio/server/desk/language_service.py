"""Carries the editor's messages to a language server of its own, which is kept to the folder."""

import asyncio
from contextlib import suppress
from pathlib import Path
from threading import Thread

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from ruleplay.diagnostics.record import error
from ruleplay.editor.language_server.server import Server
from ruleplay.sources.loader import is_shipped
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Json, Visitor

_ABOUT_A_FILE = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.TEXT_DOCUMENT_HOVER,
    types.TEXT_DOCUMENT_COMPLETION,
    types.TEXT_DOCUMENT_DEFINITION,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL,
    types.TEXT_DOCUMENT_FORMATTING,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL,
)
_OTHERS = (types.INITIALIZED, types.CANCEL_REQUEST, types.WORKSPACE_DID_CHANGE_WATCHED_FILES)


class LanguageService:
    """For one page. It answers in a thread of its own, with the event `desk/language`."""

    def __init__(self, folder: Folder, visitor: Visitor) -> None:
        self._folder, self._visitor = folder, visitor
        self._server: Server | None = None
        self._loop = asyncio.new_event_loop()
        Thread(target=self._serve, daemon=True).start()

    def hear(self, message: Json) -> None:
        """One of the protocol's. `initialize` begins anew, in the page's language."""
        match message:
            case {"method": types.INITIALIZE}:
                self._server = Server(self._visitor.language, self._folder.loader)
                self._server.protocol.set_writer(self, include_headers=False)
            case {"method": method, "params": {"textDocument": {"uri": str(uri)}}} if (
                method in _ABOUT_A_FILE
            ):
                path = Path(to_fs_path(uri) or "/")
                if not self._folder.holds(path) and not is_shipped(path):
                    raise error("bad-request.studio-outside", None, file=uri)
            case {"method": method} if method in _OTHERS:
                pass
            case _:
                raise error("bad-request.studio-message", None)
        with suppress(JsonRpcException):
            if self._server and "jsonrpc" in message:
                protocol = self._server.protocol
                structured = protocol.structure_message(message)
                self._loop.call_soon_threadsafe(protocol.handle_message, structured)
                return
        raise error("bad-request.studio-message", None)

    def write(self, data: bytes) -> None:
        """For the server."""
        self._visitor.tell("desk/language", data.decode())

    def close(self) -> None:
        """The page has gone."""
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop):
            self._loop.run_forever()
