"""Puts the studio together: everything that the hub offers, for one folder."""

from hmac import compare_digest
from pathlib import Path

from ruleplay.diagnostics.languages import LOCALES, speaking
from ruleplay.diagnostics.words import wordings_under
from ruleplay.studio.desk.service import offer_desk
from ruleplay.studio.errands.service import offer_errands
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Hub, Json, Role, Visitor
from ruleplay.studio.tables.service import TableService
from ruleplay.studio.tables.tables import Tables


def studio_hub(root: Path, desk_key: str, shared_at: str | None = None, pause: float = 0) -> Hub:
    """Phones reach it at `shared_at`. Bots take `pause` seconds over a move."""
    hub, folder = Hub(), Folder(root)
    tables = Tables(folder, desk_key, pause)
    seats = TableService(hub, folder, tables, shared_at)

    def words(visitor: Visitor, language: str | None = None) -> Json:
        visitor.language = language if language and language in LOCALES else visitor.language
        with speaking(visitor.language):
            return {"language": visitor.language, "wordings": wordings_under("studio/")}

    def hello(visitor: Visitor, key: str, language: str | None = None) -> Json:
        spoken = words(visitor, language)
        # Playtesters may see the desk's address on the screen from which they scan their codes.
        if visitor.is_near and compare_digest(key.encode(errors="replace"), desk_key.encode()):
            visitor.role = Role.DESK
            return spoken
        table, visitor.role = seats.admit(visitor, key), Role.SEAT
        return spoken | {"table": table}

    hub.offer("words", words, Role.STRANGER)
    hub.offer("hello", hello, Role.STRANGER)
    offer_desk(hub, folder, tables)
    offer_errands(hub, folder, tables)
    return hub
