"""Nothing outside the folder is read or written, and a save never overwrites another's."""

import pytest

from ruleplay import RuleplayError
from ruleplay.studio.folder import Folder
from tests.helpers import RULESETS
from tests.studio.helpers import refusal

OUTSIDE = "lies outside the studio's folder"


@pytest.fixture
def outside(folder):
    """A game beside the folder, and links to it."""
    (other := folder.parent / "other").mkdir()
    (other / "far.rules").write_text((RULESETS / "pig" / "pig.rules").read_text())
    (other / "far.csv").write_text("name,cost\nprivate,1\n")
    (folder / "link.rules").symlink_to(other / "far.rules")
    (folder / "linked").symlink_to(other)
    return other


@pytest.mark.parametrize(
    "name", ["../other/far.rules", "{}/far.rules", "link.rules", "linked/far.rules", ".git/x.rules"]
)
def test_a_name_that_leads_out_is_refused(desk, folder, outside, name):
    name, files = name.format(outside), Folder(folder)
    assert OUTSIDE in refusal(desk.ask, "tables/offer", game=name)
    assert OUTSIDE in refusal(desk.new_table, "pig", house_rules=[name])
    for attempt in (files.read, lambda name: files.save(name, "", None)):
        with pytest.raises(RuleplayError, match=OUTSIDE):
            attempt(name)
    assert files.names(".rules") == [] and (outside / "far.rules").stat().st_size


@pytest.mark.parametrize(
    "text",
    [
        'game "Mine"\nextends "../other/far.rules"\n',
        'game "Mine"\nextends "../other/missing.rules"\n',
        'game "Mine"\nplayers 2\nkind Card from "../other/far.csv"\nturn: active wins\n',
    ],
)
def test_a_rule_file_cannot_name_a_file_outside(desk, folder, outside, text):
    (folder / "mine.rules").write_text(text)
    assert "lies outside the" in refusal(desk.new_table, "mine.rules", seats=["human", "human"])


def test_no_trace_is_written_or_read_through_a_link(desk, folder, outside):
    (folder / "playtests").symlink_to(outside)
    assert OUTSIDE in refusal(desk.new_table, "pig", seats=["human", "human"])
    assert OUTSIDE in refusal(desk.watch, "far")
    assert refusal(desk.watch, "../../other/far")
    assert sorted(path.name for path in outside.iterdir()) == ["far.csv", "far.rules"]


def test_a_save_goes_only_over_the_version_that_was_read(folder):
    files = Folder(folder)
    first = files.save("a/mine.rules", "one", None)
    files.save("a/mine.rules", "two", first)
    for stale in (first, None):
        with pytest.raises(RuleplayError, match="changed elsewhere"):
            files.save("a/mine.rules", "three", stale)
    assert [(path.name, path.read_text()) for path in folder.glob("a/*")] == [("mine.rules", "two")]
