import pytest

from tests.helpers import run_cli

TIDY = 'game "Würfel"\nplayers 1\n\nturn:\n  active wins  # at once\n'
UNTIDY = 'game  "Würfel"\nplayers 1\nturn :\n\tactive wins# at once'


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize("text", [UNTIDY, "\ufeff" + TIDY, TIDY.replace("\n", "\r\n"), TIDY[:-1]])
def test_check_reports_what_fmt_then_changes(tmp_path, text):
    path = write(tmp_path / "a.rules", text)
    result = run_cli("fmt", "--check", "a.rules")
    assert (result.exit_code, result.stdout) == (1, "a.rules: not formatted\n1 file would change\n")
    assert path.read_bytes() == text.encode()
    result = run_cli("fmt", "a.rules")
    assert (result.exit_code, result.stdout) == (0, "a.rules: formatted\n1 file changed\n")
    assert path.read_bytes() == TIDY.encode()
    assert run_cli("fmt", "--check", "a.rules").exit_code == 0


def test_a_tidy_file_is_not_written_again(tmp_path):
    path = write(tmp_path / "a.rules", TIDY)
    before = path.stat().st_ino
    assert run_cli("fmt", "a.rules").stdout == "1 file already formatted\n"
    assert path.stat().st_ino == before


@pytest.mark.parametrize("mistake", [("wins", "wins ("), ("active", "actve")])
def test_a_file_with_errors_is_left_alone_and_the_others_are_formatted(tmp_path, mistake):
    text = UNTIDY.replace(*mistake)
    bad, good = write(tmp_path / "a.rules", text), write(tmp_path / "b.rules", UNTIDY)
    result = run_cli("fmt", ".")
    assert result.exit_code == 1
    assert "--> a.rules:4:" in result.stderr
    assert result.stdout.endswith("1 file changed, 1 file with errors\n")
    assert (bad.read_bytes(), good.read_bytes()) == (text.encode(), TIDY.encode())


def test_a_folder_stands_for_its_visible_rule_files_each_once(tmp_path):
    for name in ("deep/a.rules", ".venv/b.rules", "notes.txt"):
        write(tmp_path / name, UNTIDY)
    result = run_cli("fmt", "--check", ".", "deep/a.rules")
    assert result.stdout == "deep/a.rules: not formatted\n1 file would change\n"


def test_a_link_stays_a_link_and_the_file_keeps_its_permissions(tmp_path):
    path = write(tmp_path / "real/a.rules", UNTIDY)
    path.chmod(0o640)
    (tmp_path / "link.rules").symlink_to(path)
    assert run_cli("fmt", "link.rules").exit_code == 0
    assert (tmp_path / "link.rules").is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (TIDY.encode(), 0o640)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("missing.rules", "missing.rules cannot be read"),
        ("empty", "no .rules file in empty"),
        ("night.trace", "night.trace is a trace"),
        ("latin.rules", "not UTF-8"),
    ],
)
def test_what_is_no_rule_file_is_refused_by_name(tmp_path, name, said):
    (tmp_path / "empty").mkdir()
    write(tmp_path / "night.trace", "game pig\n")
    (tmp_path / "latin.rules").write_bytes(UNTIDY.encode("latin-1"))
    result = run_cli("fmt", name)
    assert result.exit_code == 2
    assert said in result.stderr
