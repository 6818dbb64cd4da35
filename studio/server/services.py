"""Puts the studio together: everything that the hub offers, for one folder."""

from hmac import compare_digest
from pathlib import Path

from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.words import wordings_under
from ruleplay.studio.desk.service import offer_desk
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Hub, Json, Role, Visitor


def studio_hub(root: Path, desk_key: str) -> Hub:
    """No file outside the folder is read or written."""
    hub, folder = Hub(), Folder(root)

    def hello(visitor: Visitor, key: str) -> Json:
        if not compare_digest(str(key).encode(), desk_key.encode()):
            raise error("bad-request.studio-key", None)
        visitor.role = Role.DESK
        return {"language": visitor.language, "wordings": wordings_under("studio/")}

    hub.offer("hello", hello, Role.STRANGER)
    offer_desk(hub, folder)
    return hub
