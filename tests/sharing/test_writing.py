import os
import stat
from pathlib import Path

import pytest

from playground.sharing.writing import check_writable, write_file
from playground.texts import Problem


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.csv").write_bytes(b"old")
    return path


def test_ctrl_c_leaves_the_old_file_and_nothing_else(old, tmp_path, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    for path in (old, tmp_path / "new.csv"):
        with pytest.raises(KeyboardInterrupt):
            write_file(path, b"new")
    assert list(tmp_path.iterdir()) == [old] and old.read_bytes() == b"old"


def test_checking_a_path_neither_makes_nor_changes_a_file(old, tmp_path):
    check_writable(old)
    check_writable(tmp_path / "new.csv")
    assert list(tmp_path.iterdir()) == [old] and old.read_bytes() == b"old"


@pytest.mark.parametrize("name", ["old.csv", "not-yet.csv"])
def test_a_symbolic_link_is_written_through(old, tmp_path, name):
    (link := tmp_path / "link").symlink_to(name)
    check_writable(link)
    write_file(link, b"new")
    assert link.is_symlink() and (tmp_path / name).read_bytes() == b"new"


def test_a_link_that_leads_nowhere_is_refused(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "lost").symlink_to("nowhere/a.csv")
    with pytest.raises(OSError, match="loop"):
        check_writable(tmp_path / "loop")
    with pytest.raises(Problem, match="nowhere is missing"):
        check_writable(tmp_path / "lost")


def test_an_old_file_keeps_its_mode_and_a_new_one_gets_the_usual_mode(old, tmp_path):
    usual = old.stat().st_mode
    old.chmod(0o640)
    write_file(old, b"new")
    write_file(tmp_path / "new.csv", b"new")
    assert stat.S_IMODE(old.stat().st_mode) == 0o640
    assert (tmp_path / "new.csv").stat().st_mode == usual


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    old.chmod(0o444)
    if os.geteuid() == 0:  # root may write anything, so answer as for the file's owner
        monkeypatch.setattr(os, "access", lambda path, _: Path(path).stat().st_mode & 0o200)
    with pytest.raises(Problem, match="read-only"):
        check_writable(old)
    with pytest.raises(PermissionError, match=r"old\.csv"):
        write_file(old, b"new")
    assert old.read_bytes() == b"old"


def test_a_named_pipe_is_opened_only_to_write_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    check_writable(pipe)  # opening it would wait for a reader
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, b"new")
        assert reader.read() == b"new" and pipe.is_fifo()


def test_a_file_that_the_shell_opened_for_appending_is_appended_to(old):
    with old.open("ab") as file:
        check_writable(name := f"/dev/fd/{file.fileno()}")
        write_file(name, b" new")
    assert old.read_bytes() == b"old new"
