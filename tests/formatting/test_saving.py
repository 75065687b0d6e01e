"""A file is written whole or not at all."""

import errno
import os
import sys
from pathlib import Path

import pytest

from stewart_widgets import StewartError
from stewart_widgets.saving import write_file, write_files


@pytest.fixture
def old(tmp_path):
    (tmp_path / "table.txt").write_bytes(b"old")
    return tmp_path / "table.txt"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_replaces_only_when_asked(old):
    with pytest.raises(StewartError, match="already exists"):
        write_file(old, "new")
    assert contents(old.parent) == {"table.txt": b"old"}
    write_file(old, "λ\n", overwrite=True)
    assert contents(old.parent) == {"table.txt": b"\xce\xbb\n"}


@pytest.mark.parametrize("name", ["table.txt", "fresh.txt"])
@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "Disk full"), StewartError)],
)
def test_a_write_that_stops_halfway_leaves_things_as_they_were(
    old, monkeypatch, name, fault, raised
):
    write_bytes = Path.write_bytes

    def half(path, content):
        write_bytes(path, content[:2])
        raise fault

    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(raised):
        write_file(old.with_name(name), "new content", overwrite=True)
    assert contents(old.parent) == {"table.txt": b"old"}


def test_a_file_that_is_held_open_leaves_the_others_as_they_were(old, monkeypatch):
    """Windows refuses to move a file that Excel has open, or to move another onto it."""
    old.with_name("open.csv").write_bytes(b"mine")
    before, replace = contents(old.parent), Path.replace

    def as_on_windows(path, target):
        if "open.csv" in (path.name, target.name):
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    files = dict.fromkeys(map(Path, ["table.txt", "fresh.txt", "open.csv"]), "new")
    with pytest.raises(StewartError, match=r"open\.csv.*close it"):
        write_files(old.parent, files, overwrite=True)
    assert contents(old.parent) == before


def test_drafts_are_made_in_an_ordinary_folder(tmp_path, monkeypatch):
    """On Windows, mode 0o700 gives a folder an owner-only list of rights, which its files keep."""
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode: (modes.append(mode), mkdir(path, mode)))
    write_file(tmp_path / "table.txt", "new")
    assert modes == [0o777]


def test_a_missing_folder_or_a_folder_in_the_way_is_named(tmp_path):
    with pytest.raises(StewartError, match=r"Cannot write.*absent"):
        write_file(tmp_path / "absent" / "table.txt", "new")
    (tmp_path / "folder").mkdir()
    with pytest.raises(StewartError, match=r"Cannot write.*folder"):
        write_file(tmp_path / "folder", "new", overwrite=True)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions and links")
def test_permissions_and_links_survive(old):
    old.chmod(0o600)
    link = old.with_name("link.txt")
    link.symlink_to(old)
    write_file(link, "new", overwrite=True)
    assert link.is_symlink() and old.read_bytes() == b"new"
    assert old.stat().st_mode & 0o777 == 0o600


def test_files_are_replaced_and_removed_together_in_a_relative_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder, stays, goes = Path("course"), Path("stays.txt"), Path("goes.txt")
    write_files(folder, {stays: "old", goes: "old"}, overwrite=False)
    write_files(folder, {stays: "new"}, overwrite=True, remove=[goes])
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"stays.txt": "new"}
