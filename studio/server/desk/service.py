"""The desk's messages."""

from functools import partial

from ruleplay.studio.desk.beginnings import begin
from ruleplay.studio.desk.gallery import Gallery
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Hub


def offer_desk(hub: Hub, folder: Folder) -> None:
    """None of them is for a seat."""
    gallery = Gallery(folder)
    hub.offer("desk/shipped", gallery.shipped)
    hub.offer("desk/own", gallery.own)
    hub.offer("desk/picture", gallery.picture)
    hub.offer("desk/begin", partial(begin, folder))
