"""The package as it is installed outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.helpers import ROOT
from tests.installed_studio import the_studio_answers

pytestmark = pytest.mark.slow

FOLDERS = {
    "interpreter": "",
    "cli": "cli/",
    "grammar": "grammar/",
    "rulesets": "rulesets/",
    "studio/server": "studio/",
}
PYTHONS = os.environ.get("PYTHONS", sys.executable).split(os.pathsep)
"""Other programs to install with, such as the oldest and the newest Python."""


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, because a build leaves files behind."""
    copy = tmp_path_factory.mktemp("source")
    leftovers = shutil.ignore_patterns("__pycache__", "node_modules", "built")
    for folder in (*FOLDERS, "studio/page"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=leftovers)
    for name in ("pyproject.toml", "setup.py", "MANIFEST.in", "README.md"):
        shutil.copy(ROOT / name, copy)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=test", "commit", "-m", "x", cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, source)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_every_file(source, wheel):
    wanted = {
        f"ruleplay/{prefix}{path.relative_to(source / folder).as_posix()}"
        for folder, prefix in FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    assert wanted - set(zipfile.ZipFile(wheel).namelist()) == set()


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_plays(origin, python, source, wheel, tmp_path):
    run(python, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv/bin"
    run(programs / "pip", "install", wheel if origin == "wheel" else f"git+{source.as_uri()}")
    assert " wins after " in run(programs / "ruleplay", "run", "safiras", cwd=tmp_path)
    run(programs / "ruleplay", "simulate", "pig", "--games", "10", cwd=tmp_path)
    run(programs / "ruleplay", "book", "safiras", "-o", "book.html", cwd=tmp_path)
    run(programs / "ruleplay", "print", "safiras", "-o", "kit.pdf", cwd=tmp_path)
    assert (tmp_path / "kit.pdf").read_bytes().startswith(b"%PDF")
    verdict = run(programs / "ruleplay", "balance", "tic-tac-toe", "--json", cwd=tmp_path)
    assert json.loads(verdict)["wins"]
    assert the_studio_answers(programs, tmp_path)
    assert "<svg" in (tmp_path / "book.html").read_text()
