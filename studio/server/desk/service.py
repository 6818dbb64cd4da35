"""The desk's messages."""

from functools import partial

from ruleplay.studio.desk.beginnings import begin
from ruleplay.studio.desk.files import Files
from ruleplay.studio.desk.gallery import Gallery
from ruleplay.studio.desk.trials import Trials
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Hub, Json, Visitor
from ruleplay.studio.tables.tables import Tables


def offer_desk(hub: Hub, folder: Folder, tables: Tables) -> None:
    """None of them is for a seat."""
    gallery, files, trials = Gallery(folder), Files(folder), Trials(folder, tables)
    hub.offer("desk/shipped", gallery.shipped)
    hub.offer("desk/own", gallery.own)
    hub.offer("desk/picture", gallery.picture)
    hub.offer("desk/begin", partial(begin, folder))
    hub.offer("desk/folder", lambda _visitor: folder.root.as_uri())
    hub.offer("desk/files", files.of_game)
    hub.offer("desk/read", files.read)
    hub.offer("desk/save", files.save)
    hub.offer("desk/set-aside", files.set_aside)
    hub.offer("desk/stamp", files.stamp)
    hub.offer("desk/start", trials.start)
    hub.offer("desk/follow", trials.follow)
    hub.offer("desk/turns", trials.turns)
    hub.offer("desk/example", trials.example)
    hub.offer("desk/language", partial(_to_language_server, folder, {}))


def _to_language_server(
    folder: Folder, services: dict[Visitor, Json], visitor: Visitor, message: Json
) -> None:
    if visitor not in services:
        from ruleplay.studio.desk.language_service import LanguageService

        services[visitor] = LanguageService(folder, visitor)
        visitor.on_leaving.append(lambda: services.pop(visitor).close())
    services[visitor].hear(message)
