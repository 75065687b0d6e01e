"""Write a file whole or not at all, and never over another unless asked."""

import os
import secrets
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from stewart_widgets.errors import StewartError


def refuse_existing(path: str | os.PathLike[str], *, overwrite: bool) -> Path:
    """Check the destination; call it early where the content is slow to make."""
    target = Path(path).expanduser()
    if os.path.lexists(target) and not overwrite:
        raise StewartError(
            f"{target} already exists. Choose another name, or replace it with "
            "overwrite=True (--overwrite on the command line)."
        )
    return target


def write_file(
    path: str | os.PathLike[str], content: str | bytes, *, overwrite: bool = False
) -> Path:
    """Write `content` (text as UTF-8) beside `path`, then move it into place."""
    target = refuse_existing(path, overwrite=overwrite)
    _put_in_place({target: content})
    return target


def write_files(
    folder: Path,
    files: Mapping[Path, str | bytes],
    *,
    overwrite: bool,
    remove: Iterable[Path] = (),
) -> None:
    """Write `files` and delete `remove`, both named from `folder`: all of it, or none.

    The first file is the first to go and the last to arrive, so even after a power cut it never
    stands beside files of another version.
    """
    targets = {refuse_existing(folder / name, overwrite=overwrite): files[name] for name in files}
    for target in targets:
        if target.is_dir():
            raise StewartError(f"Cannot write {target}: it is a folder.")
    unwanted = [
        (folder / name).parent.resolve() / name.name for name in remove if (folder / name).is_file()
    ]
    _put_in_place(targets, unwanted, make_folders=True)


def _put_in_place(
    files: Mapping[Path, str | bytes], unwanted: Sequence[Path] = (), *, make_folders: bool = False
) -> None:
    """Draft every file, set the old ones aside, and move the drafts in. Any failure undoes it."""
    # Not a TemporaryDirectory: on Windows, what is moved out of one stays its owner's alone.
    scratch_name, scratches = f".stewart-{secrets.token_hex(4)}", set[Path]()

    def scratch(beside: Path) -> Path:
        if (folder := beside.with_name(scratch_name)) not in scratches:
            scratches.add(folder)
            folder.mkdir(parents=make_folders)
        return folder

    single = len(files) == 1 and not unwanted  # then one step replaces it
    arrivals, departures, begun = [], [], []
    try:
        for number, (target, content) in enumerate(files.items()):
            destination = target.resolve()  # so that a link survives
            draft = scratch(destination) / str(number)
            if destination.is_file():
                draft.touch()
                shutil.copymode(destination, draft)
                departures.append(destination)
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            arrivals.append((target, draft, destination))
        leaving = [] if single else [*departures, *unwanted]
        aside = [(old, old, scratch(old) / f"old-{old.name}") for old in leaving]
        for target, source, destination in [*aside, *reversed(arrivals)]:  # noqa: B007
            begun.append((source, destination))
            source.replace(destination)
    except BaseException as error:
        # If this fails too, the scratch folders stay, with the old files in them.
        for source, destination in () if single else reversed(begun):
            if not os.path.lexists(source):
                destination.replace(source)
        _clear(scratches)
        if not isinstance(error, OSError):
            raise
        advice = " If a program has it open, close it." * isinstance(error, PermissionError)
        raise StewartError(f"Cannot write {target}: {error.strerror}.{advice}") from error
    _clear(scratches)


def _clear(folders: Iterable[Path]) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
