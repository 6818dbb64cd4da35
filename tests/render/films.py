"""Reads a replay page as its script does."""

import json
import re

from tests.studio.helpers import patched


def film_in(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["film"]


def lines_of(page):
    courses = film_in(page)["courses"]
    return [line[1] for course in courses for step in course["steps"] for line in step["lines"]]


def scenes_of(film, course=0):
    scene = None
    for step in film["courses"][course]["steps"]:
        scene = patched(scene, step["patch"]) if step["patch"] else scene
        yield scene


def cells_of(scene):
    rows = (row for panel in scene["panels"] for row in panel["rows"])
    return {cell["path"]: cell for row in rows for cell in row["cells"]}
