"""The messages about errands and replays."""

from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Hub
from ruleplay.studio.tables.tables import Tables


def offer_errands(hub: Hub, folder: Folder, tables: Tables) -> None:
    """None of them is for a seat."""
